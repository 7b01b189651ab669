"""All that a predictor may know besides its training labels. Nothing here holds a label."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sememe_kb.encoder import Encoder
from sememe_kb.sources import annotations, omw, wordnet
from sememe_kb.spbs.vectors import text_vectors

Rows = NDArray[np.intp]

LEMMAS_IN_TEXT = 6
OTHER_LANGUAGES = "other"


def sememe_text(name: str) -> str:
    """A sememe's name as words: "GetMarried|结婚" gives "get married, 结婚"."""
    english, _, chinese = name.partition("|")
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", english).lower()
    return f"{words}, {chinese}"


@dataclass(frozen=True)
class Lexicon:
    """Synsets and sememes, numbered by their place here, with their words and text vectors."""

    synsets: Sequence[wordnet.Synset]
    translations: dict[str, list[list[str]]]
    vectors: NDArray[np.float16]
    sememes: Sequence[str]
    sememe_vectors: NDArray[np.float16]
    taxonomy: Sequence[tuple[str, ...]]

    @classmethod
    def load(cls, encoder: Encoder) -> Self:
        """All of WordNet. The first call encodes every gloss, which takes some 10 core-minutes."""
        synsets, taxonomy = wordnet.read_synsets(), annotations.read_taxonomy()
        translations = {
            lang: _by_row(synsets, omw.read_translations(lang)) for lang in omw.PROJECTS
        }
        translations[OTHER_LANGUAGES] = _by_row(synsets, omw.read_other_words())
        return cls.encode(encoder, synsets, translations, annotations.read_inventory(), taxonomy)

    @classmethod
    def encode(
        cls,
        encoder: Encoder,
        synsets: Sequence[wordnet.Synset],
        translations: dict[str, list[list[str]]],
        sememes: Sequence[str],
        taxonomy: Sequence[tuple[str, ...]],
    ) -> Self:
        entries = [(", ".join(s.lemmas[:LEMMAS_IN_TEXT]), s.gloss) for s in synsets]
        names = text_vectors(encoder, [(sememe_text(name), "") for name in sememes])
        return cls(synsets, translations, text_vectors(encoder, entries), sememes, names, taxonomy)

    @cached_property
    def synset_row(self) -> dict[str, int]:
        return {synset.id: row for row, synset in enumerate(self.synsets)}

    @cached_property
    def sememe_column(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.sememes)}

    def labelled(self, labels: annotations.Labels) -> "Labelled":
        rows = np.array([self.synset_row[synset] for synset in labels], np.intp)
        columns = [[self.sememe_column[name] for name in names] for names in labels.values()]
        return Labelled(rows, indicator(columns, len(self.sememes)))


@dataclass(frozen=True)
class Labelled:
    """Synsets (rows of the lexicon), and a 0/1 matrix of their sememes in the same order."""

    rows: Rows
    matrix: sparse.csr_array

    def __add__(self, other: "Labelled") -> "Labelled":
        matrix = sparse.vstack([self.matrix, other.matrix], format="csr")
        return Labelled(np.concatenate([self.rows, other.rows]), matrix)


def indicator(columns: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    """A matrix with a 1 in each of the distinct columns listed for each row."""
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    flat = np.fromiter((column for row in columns for column in row), np.int32)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), (len(columns), width))


def _by_row(synsets: Sequence[wordnet.Synset], pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    words: dict[str, list[str]] = {synset.id: [] for synset in synsets}
    for synset, word in pairs:
        words.get(synset, []).append(word)
    return list(words.values())
