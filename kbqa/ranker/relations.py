"""Every hop that the ranker can propose on a KB, as the arrays that the network reads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from kbqa.linking.question import Question
from kbqa.ranker.vocabulary import Vocabulary
from kbqa.wikidata.properties import Property
from query_graph.branches import VALIDITY
from query_graph.graph import SUBJECT, VALUE, Hop, backward
from query_graph.schema import Datatype, target_datatype
from sememe_kb import SememeKB
from sememe_kb.encoder import Encoder

SENSES = 3  # Of a word, and below, sememes of a sense, that the sememe channel attends to.
SEMEMES = 4
QUESTION_SEMEMES = 8
RELATION_WORDS = 5
HOP_KINDS = 18
MATCH_KINDS = 4
VALIDITY_PROPERTY = Property(VALIDITY, Datatype.TIME, "time period")

_MAX_NAME_WORDS = 5
_FILLERS = frozenset(["a", "an", "the", "of", "in", "or", "and", "is", "has", "s", "to", "for"])
_DATATYPES = tuple(Datatype)

T = TypeVar("T")
Indices = NDArray[np.int64]


def text_vectors(properties: Sequence[Property], encoder: Encoder) -> NDArray[np.float16]:
    """The word-level vector of each property: the mean over its label's and aliases' words."""
    labels = encoder.embed([p.label for p in properties])
    names = encoder.embed([", ".join((p.label, *p.aliases))[:160] for p in properties])
    return ((labels + names) / 2).astype(np.float16)


class Relations:
    """A relation is a property, alone or with the qualifiers that a hop starts or ends at.

    It is also the `Schema` of query graphs.
    """

    def __init__(
        self,
        properties: Sequence[Property],
        vectors: Mapping[str, NDArray[np.float16]],
        vocabulary: Vocabulary,
        lexicon: SememeKB,
    ) -> None:
        self.properties = {p.id: p for p in (*vocabulary.properties, *properties)}
        self._lexicon = lexicon
        self._sememe_rows = rows_of(vocabulary.sememes)
        self._senses = lru_cache(maxsize=50_000)(self._look_up_senses)
        self._stem = lru_cache(maxsize=50_000)(self._look_up_stem)

        self.hops = list(dict.fromkeys((*self._plain_hops(), *vocabulary.hops)))
        self.hop_index = {hop: n for n, hop in enumerate(self.hops)}
        members = [(hop.property, *sorted(hop.qualifiers())) for hop in self.hops]
        relations = {ids: n for n, ids in enumerate(dict.fromkeys(members))}
        hop_rows = rows_of(vocabulary.hops)
        self.hop_relation = np.array([relations[ids] for ids in members])
        self.hop_traits = np.array([self._traits(hop, hop_rows) for hop in self.hops])

        place = {id: n for n, id in enumerate(self.properties)}
        trained = rows_of(p.id for p in vocabulary.properties)
        self.property_vectors = np.stack([vectors[id] for id in place]).astype(np.float32)
        self.property_rows = np.array([trained.get(id, 0) for id in place])
        # Repeats fill each row to three; max-pooling ignores them.
        self.members = np.array([[place[id] for id in (ids * 3)[:3]] for ids in relations])

        labels = [_words(" ".join(self.label(id) for id in ids)) for ids in relations]
        word_rows = rows_of(dict.fromkeys(word for label in labels for word in label))
        self.words = _padded([[word_rows[word] for word in label] for label in labels])
        self.word_sememes = np.stack([self._senses(word) for word in ("", *word_rows)])
        self._named = self._index_names(relations)

    def datatype(self, property: str) -> Datatype:
        known = self.properties.get(property)
        return known.datatype if known else Datatype.ITEM

    def label(self, property: str) -> str:
        return self.properties[property].label

    def question_sememes(self, question: Question) -> Indices:
        """For each word, the sememes of its first senses."""
        rows = [
            [row for row in dict.fromkeys(self._senses(word).ravel().tolist()) if row]
            for word in question.words
        ]
        return _padded(rows, QUESTION_SEMEMES)

    def matches(self, question: Question) -> Indices:
        """Rows of (word, relation, kind): where the question spells out a relation's name."""
        stems = [(n, self._stem(w)) for n, w in enumerate(question.words) if w not in _FILLERS]
        found: dict[tuple[int, int], int] = {}
        for start in range(len(stems)):
            for end in range(start + 1, min(start + _MAX_NAME_WORDS, len(stems)) + 1):
                places, name = zip(*stems[start:end], strict=True)
                for relation, is_label in self._named.get(name, ()):
                    kind = 1 + is_label + 2 * (end - start > 1)
                    for place in places:
                        found[place, relation] = max(kind, found.get((place, relation), 0))
        return np.array([(*key, kind) for key, kind in found.items()], np.int64).reshape(-1, 3)

    def _plain_hops(self) -> Iterable[Hop]:
        for property in self.properties.values():
            if property.id != VALIDITY:
                yield Hop(property.id)
            if property.datatype != Datatype.TEXT:
                yield backward(property.id)

    def _traits(self, hop: Hop, rows: Mapping[Hop, int]) -> tuple[int, int, int]:
        """Its row among the trained hops, its direction, and the datatype that it carries."""
        source, target = ({SUBJECT: 0, VALUE: 1}.get(r, 2) for r in (hop.source, hop.target))
        carried = target_datatype(self, hop.reversed() if hop.target == SUBJECT else hop)
        return rows.get(hop, 0), 9 * hop.transitive + 3 * source + target, _DATATYPES.index(carried)

    def _index_names(
        self, relations: Mapping[tuple[str, ...], int]
    ) -> dict[tuple[str, ...], list[tuple[int, bool]]]:
        named = defaultdict(list)
        for ids, relation in relations.items():
            for property in map(self.properties.__getitem__, ids):
                for n, name in enumerate((property.label, *property.aliases)):
                    named[tuple(map(self._stem, _words(name)))].append((relation, n == 0))
        return named

    def _look_up_senses(self, word: str) -> Indices:
        table = np.zeros((SENSES, SEMEMES), np.int64)
        senses = self._lexicon.senses(word) if word and word not in _FILLERS else ()
        for row, sense in zip(table, senses, strict=False):
            found = [self._sememe_rows.get(sememe.name, 0) for sememe in sense.sememes[:SEMEMES]]
            row[: len(found)] = found
        return table

    def _look_up_stem(self, word: str) -> str:
        return min(self._lexicon.base_forms(word), key=len, default=word)


def rows_of(values: Iterable[T]) -> dict[T, int]:
    return {value: n for n, value in enumerate(values, start=1)}


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in _FILLERS]


def _padded(rows: Sequence[Sequence[int]], width: int = RELATION_WORDS) -> Indices:
    return np.array([[*row, *[0] * width][:width] for row in rows], np.int64)
