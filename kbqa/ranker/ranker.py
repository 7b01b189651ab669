"""Runs the ranker's network, and turns its logits into proposals for the generator."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from kbqa.linking.linker import Link
from kbqa.linking.literals import Literal
from kbqa.linking.question import Name, Question
from kbqa.ranker.inputs import focus_arrays, literal_anchor
from kbqa.ranker.mention import RankedMention
from kbqa.ranker.model import Model
from kbqa.ranker.relations import QUESTION_SEMEMES, Relations, rows_of
from kbqa.ranker.vocabulary import FORMS, ORDERS, TENSES, TIME_USES, USES, Slot
from query_graph.branches import Anchor, Branch, Sorting, Use
from query_graph.generator import Scored
from query_graph.graph import Hop

T = TypeVar("T")
Floats = NDArray[np.float32]

RELATION_INPUTS = ("property_vectors", "property_rows", "members", "hop_relation", "hop_traits")
RELATION_OUTPUTS = ("relations", "directions", "domains", "priors")

_FLOOR = -9.0  # Options less likely than this, in log-probability, are not proposed.
_MAX_BRANCHES = 32


class Found(NamedTuple):
    """A mention as linking found it."""

    source: Name | Literal
    score: float
    links: Sequence[Link] = ()


class Ranker:
    def __init__(self, model: Model, relations: Relations) -> None:
        self._relations = relations
        self._implied = (None, *model.vocabulary.implied)
        self._token_rows = rows_of(model.vocabulary.profile_tokens)
        self._session = model.session("ranker")
        self._inputs = [input.name for input in self._session.get_inputs()]
        self._outputs = [output.name for output in self._session.get_outputs()]
        arrays = {name: getattr(relations, name) for name in RELATION_INPUTS}
        encoded = model.session("relations").run(RELATION_OUTPUTS, arrays)
        self._fixed = {
            **arrays,
            **dict(zip(RELATION_OUTPUTS, encoded, strict=True)),
            "relation_words": relations.words,
            "word_sememes": relations.word_sememes,
        }

    def rank(
        self, question: Question, vectors: Floats, found: Sequence[Found]
    ) -> list[RankedMention]:
        spans = [(mention.source.span, mention.links) for mention in found]
        matches = np.zeros((1, len(vectors), len(self._relations.members)), np.int64)
        words, relations, kinds = self._relations.matches(question).T
        matches[0, words, relations] = kinds
        arrays = {
            **self._fixed,
            **focus_arrays(len(vectors), spans, self._token_rows)._asdict(),
            "vectors": vectors[None],
            "sememes": self._relations.question_sememes(question)[None],
            "matches": matches,
            "owners": np.zeros(len(found), np.int64),
        }
        outputs = self._session.run(None, {name: arrays[name] for name in self._inputs})
        return [
            self._mention(mention, dict(zip(self._outputs, scores, strict=True)))
            for mention, *scores in zip(found, *outputs, strict=True)
        ]

    def _mention(self, found: Found, scores: dict[str, Floats]) -> RankedMention:
        # The item and its first hop are chosen together: each is evidence for the other.
        count = 1 + len(found.links)
        first = scores["links"][:count, None] + scores["hops"][Slot.FIRST] + scores["fit"][:count]
        first = _log_softmax(first)
        by_item = np.log(np.exp(first).sum(axis=1) + 1e-30)
        links = {
            link.item.id: Scored(link, float(score))
            for link, score in zip(found.links, by_item[1:], strict=True)
        }
        hops = {slot: _best(self._relations.hops, scores["hops"][slot], 4) for slot in Slot}
        branches = self._branches(found, links, first, hops, scores["uses"])
        return RankedMention(
            found.source,
            found.score,
            links,
            sorted(branches, key=lambda branch: -branch.score)[:_MAX_BRANCHES],
            _best(self._implied, scores["implied"], 4),
            list(_sortings(scores["orders"], hops)),
            _best(FORMS, scores["forms"], 3),
            _best(TENSES, scores["tenses"], 2),
            (scores["word"], scores["sememe"]),
            scores["attention"][Slot.FIRST].reshape(-1, QUESTION_SEMEMES),
        )

    def _branches(
        self,
        found: Found,
        links: dict[str, Scored[Link]],
        first: Floats,
        hops: dict[Slot, list[Scored[Hop]]],
        use_logits: Floats,
    ) -> Iterator[Scored[Branch]]:
        ids = list(links)
        rows = first[1:] if ids else first
        starts = [(*divmod(n, rows.shape[1]), float(rows.flat[n])) for n in _top(rows.ravel(), 20)]
        for option, use_score in _best(USES, use_logits, 5):
            if option is None:
                continue
            use, length = option
            anchors: Sequence[Anchor | None] = ids
            if isinstance(found.source, Literal):
                anchors = [literal_anchor(found.source, use)]
            if length == 0:
                for anchor in filter(None, anchors):
                    link_score = links[anchor].score if isinstance(anchor, str) else 0.0
                    yield Scored(Branch(anchor, use), use_score + link_score)
                continue
            for row, column, start_score in starts:
                if (start := anchors[row]) is None:
                    continue
                for path, path_score in _paths(self._relations.hops[column], length, hops):
                    for reference, score in _references(start, use, hops):
                        total = use_score + start_score + path_score + score
                        yield Scored(Branch(start, use, path, reference), total)


def _paths(
    first: Hop, length: int, hops: dict[Slot, list[Scored[Hop]]]
) -> list[tuple[tuple[Hop, ...], float]]:
    if length == 1:
        return [((first,), 0.0)]
    return [((first, second), score) for second, score in hops[Slot.SECOND]]


def _references(
    anchor: Anchor, use: Use, hops: dict[Slot, list[Scored[Hop]]]
) -> Sequence[tuple[str | None, float]]:
    if isinstance(anchor, str) and use in TIME_USES:
        return [(hop.property, score) for hop, score in hops[Slot.REFERENCE][:2]]
    return [(None, 0.0)]


def _sortings(
    logits: Floats, hops: dict[Slot, list[Scored[Hop]]]
) -> Iterator[Scored[Sorting | None]]:
    for order, score in _best(ORDERS, logits, 3):
        if order is None:
            yield Scored(None, score)
            continue
        descending, length = order
        for key, key_score in hops[Slot.SORT_KEY]:
            for path, path_score in _paths(key, length, hops):
                if (total := score + key_score + path_score) > _FLOOR:
                    yield Scored(Sorting(descending, path), total)


def _best(options: Sequence[T], logits: Floats, count: int) -> list[Scored[T]]:
    scores = _log_softmax(logits)
    return [Scored(options[n], float(scores[n])) for n in _top(scores, count) if scores[n] > _FLOOR]


def _top(scores: Floats, count: int) -> list[int]:
    places = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return [int(n) for n in places[np.argsort(-scores[places])]]


def _log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    scores: Floats = shifted - np.log(np.exp(shifted).sum())
    return scores
