"""Runs the ranker's network, and turns its logits into proposals for the generator."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from kbqa.linking.linker import Link
from kbqa.linking.literals import Literal
from kbqa.linking.question import Name, Question
from kbqa.ranker.inputs import focus_arrays, literal_anchor
from kbqa.ranker.mention import RankedMention
from kbqa.ranker.model import Model
from kbqa.ranker.relations import Relations
from kbqa.ranker.vocabulary import FORMS, ORDERS, TENSES, TIME_USES, USES, Channels, Slot
from kbqa.ranker.words import QUESTION_SEMEMES, Indices, Words, rows_of
from query_graph.branches import Anchor, Branch, Sorting, Use
from query_graph.generator import Scored
from query_graph.graph import Hop

T = TypeVar("T")
Floats = NDArray[np.float32]
Arrays = dict[str, NDArray[Any]]

RELATION_INPUTS = ("property_vectors", "property_rows", "members", "hop_relation", "hop_traits")
RELATION_OUTPUTS = ("relations", "directions", "domains", "priors")

_FLOOR = -9.0  # Options less likely than this, in log-probability, are not proposed.
_MAX_BRANCHES = 32
_SHORTLIST = 40  # Hops, for each mention and slot.
_SECOND_OPINION = 0.5  # What the last slot counts for in a path of one hop.


class Found(NamedTuple):
    """A mention as linking found it."""

    source: Name | Literal
    score: float
    links: Sequence[Link] = ()


class Ranker:
    def __init__(self, model: Model, relations: Relations, words: Words) -> None:
        self._words = words
        self._relations = relations
        self._implied = (None, *model.vocabulary.implied)
        self._token_rows = rows_of(model.vocabulary.profile_tokens)
        self._session = model.session("ranker")
        self._inputs = [input.name for input in self._session.get_inputs()]
        self._outputs = [output.name for output in self._session.get_outputs()]
        arrays = {name: getattr(relations, name) for name in RELATION_INPUTS}
        encoded = model.session("relations").run(RELATION_OUTPUTS, arrays)
        self._encoded = dict(zip(RELATION_OUTPUTS, encoded, strict=True))
        self._has_two_channels = model.channels == Channels.DOUBLE
        self._all = np.arange(len(relations.members))
        self._all_inputs = self._relation_inputs(self._all)[1]

    def rank(
        self, question: Question, vectors: Floats, found: Sequence[Found]
    ) -> list[RankedMention]:
        spans = [(mention.source.span, mention.links) for mention in found]
        matches = np.zeros((1, len(vectors), len(self._all)), np.int64)
        words, relations, kinds = self._relations.matches(question, self._words).T
        matches[0, words, relations] = kinds
        arrays = {
            **focus_arrays(len(vectors), spans, self._token_rows)._asdict(),
            "vectors": vectors[None],
            "sememes": self._words.question_sememes(question)[None],
            "matches": matches,
            "owners": np.zeros(len(found), np.int64),
        }
        chosen = self._shortlist(arrays) if self._has_two_channels else self._all
        hops, inputs = self._relation_inputs(chosen)
        outputs = self._run(arrays | inputs | {"matches": matches[..., chosen]})
        options = [self._relations.hops[n] for n in hops]
        mentions = []
        for mention, *values in zip(found, *outputs.values(), strict=True):
            scores = dict(zip(outputs, values, strict=True))
            for channel in ("word", "sememe"):  # Back from the shortlist to all relations.
                cosines = np.zeros((len(Slot), len(self._all)), np.float32)
                cosines[:, chosen], scores[channel] = scores[channel], cosines
            mentions.append(self._mention(mention, scores, options))
        return mentions

    def _shortlist(self, arrays: Arrays) -> Indices:
        """The word channel's best relations. Attention over the sememes of all would be slow."""
        wordless = {
            "relation_words": np.zeros_like(self._relations.words),
            "word_sememes": self._relations.word_sememes[:1],
        }
        logits = self._run(arrays | self._all_inputs | wordless)["hops"]
        count = min(_SHORTLIST, logits.shape[-1])
        best = np.argpartition(-logits, count - 1)[..., :count]
        return np.unique(self._relations.hop_relation[best])

    def _relation_inputs(self, chosen: Indices) -> tuple[Indices, Arrays]:
        _, hops, arrays = self._relations.subset(chosen)
        relations, directions, domains, priors = self._encoded.values()
        encoded = (relations[chosen], directions[hops], domains[hops], priors[:, hops])
        return hops, {**arrays, **dict(zip(RELATION_OUTPUTS, encoded, strict=True))}

    def _run(self, arrays: Arrays) -> dict[str, Floats]:
        outputs = self._session.run(None, {name: arrays[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))

    def _mention(
        self, found: Found, scores: dict[str, Floats], options: Sequence[Hop]
    ) -> RankedMention:
        # The item and its first hop are chosen together: each is evidence for the other.
        count = 1 + len(found.links)
        first = scores["links"][:count, None] + scores["hops"][Slot.FIRST] + scores["fit"][:count]
        first = _log_softmax(first)
        by_item = np.log(np.exp(first).sum(axis=1) + 1e-30)
        links = {
            link.item.id: Scored(link, float(score))
            for link, score in zip(found.links, by_item[1:], strict=True)
        }
        hops = {slot: _best(options, scores["hops"][slot], 4) for slot in Slot}
        branches = self._branches(found, links, first, hops, scores, options)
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
        scores: dict[str, Floats],
        options: Sequence[Hop],
    ) -> Iterator[Scored[Branch]]:
        ids = list(links)
        rows = first[1:] if ids else first
        starts = [(divmod(n, len(first[0])), float(rows.flat[n])) for n in _top(rows.ravel(), 20)]
        last = scores["hops"][Slot.LAST]
        as_last = _SECOND_OPINION * (last - last.max())
        for option, use_score in _best(USES, scores["uses"], 5):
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
            for (row, column), start_score in starts:
                if (start := anchors[row]) is None:
                    continue
                start_score += float(as_last[column]) if length == 1 else 0.0
                for path, path_score in _paths(options[column], length, hops):
                    for reference, score in _references(start, use, hops):
                        total = use_score + start_score + path_score + score
                        yield Scored(Branch(start, use, path, reference), total)


def _paths(
    first: Hop, length: int, hops: dict[Slot, list[Scored[Hop]]]
) -> list[tuple[tuple[Hop, ...], float]]:
    if length == 1:
        return [((first,), 0.0)]
    return [((first, second), score) for second, score in hops[Slot.LAST]]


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
