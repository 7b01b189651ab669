"""Every hop that the ranker can propose on a KB, as the arrays that the network reads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbqa.linking.question import Question
from kbqa.ranker.vocabulary import Vocabulary
from kbqa.ranker.words import FILLERS, Indices, Words, padded, rows_of
from kbqa.wikidata.properties import Property
from query_graph.branches import VALIDITY
from query_graph.graph import SUBJECT, VALUE, Hop, backward
from query_graph.schema import Datatype, target_datatype
from sememe_kb.encoder import Encoder

RELATION_WORDS = 5
HOP_KINDS = 18
MATCH_KINDS = 4
VALIDITY_PROPERTY = Property(VALIDITY, Datatype.TIME, "time period")

_MAX_NAME_WORDS = 5
_DATATYPES = tuple(Datatype)


def text_vectors(properties: Sequence[Property], encoder: Encoder) -> NDArray[np.float16]:
    """The word-level vector of each property: the mean over its label's and aliases' words."""
    labels = encoder.embed([p.label for p in properties])
    names = encoder.embed([", ".join((p.label, *p.aliases))[:160] for p in properties])
    return ((labels + names) / 2).astype(np.float16)


class Subset(NamedTuple):
    places: Indices  # Of each relation in the subset, or -1.
    hops: Indices
    arrays: dict[str, Indices]  # Inputs of the ranker's network.


class Relations:
    """A relation is a property, alone or with the qualifiers that a hop starts or ends at.

    It is also the `Schema` of query graphs.
    """

    def __init__(
        self,
        properties: Sequence[Property],
        vectors: Mapping[str, NDArray[np.float16]],
        vocabulary: Vocabulary,
        words: Words,
    ) -> None:
        self.properties = {p.id: p for p in (*vocabulary.properties, *properties)}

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
        self.words = padded([[word_rows[w] for w in label] for label in labels], RELATION_WORDS)
        self.word_sememes = np.stack([words.senses(word, "en") for word in ("", *word_rows)])
        self._named = self._index_names(relations, words)

    def datatype(self, property: str) -> Datatype:
        known = self.properties.get(property)
        return known.datatype if known else Datatype.ITEM

    def label(self, property: str) -> str:
        return self.properties[property].label

    def subset(self, chosen: Indices) -> "Subset":
        """These relations alone, in this order, each in all its directions."""
        places = np.full(len(self.members), -1)
        places[chosen] = np.arange(len(chosen))
        hops = np.flatnonzero(places[self.hop_relation] >= 0)
        words, relation_words = np.unique(self.words[chosen], return_inverse=True)
        arrays = {
            "relation_words": relation_words.reshape(len(chosen), -1),
            "word_sememes": self.word_sememes[words],
            "hop_relation": places[self.hop_relation[hops]],
            "hop_traits": self.hop_traits[hops],
        }
        return Subset(places, hops, arrays)

    def matches(self, question: Question, words: Words) -> Indices:
        """Rows of (word, relation, kind): where the question spells out a relation's name."""
        stems = [(n, words.stem(w)) for n, w in enumerate(question.words) if w not in FILLERS]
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
        self, relations: Mapping[tuple[str, ...], int], words: Words
    ) -> dict[tuple[str, ...], list[tuple[int, bool]]]:
        named = defaultdict(list)
        for ids, relation in relations.items():
            for property in map(self.properties.__getitem__, ids):
                for n, name in enumerate((property.label, *property.aliases)):
                    named[tuple(map(words.stem, _words(name)))].append((relation, n == 0))
        return named


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in FILLERS]
