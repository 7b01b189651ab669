"""Synsets and sememe names as bags of tokens: words, characters and graph neighbours."""

import re
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from sememe_kb.spbs.lexicon import OTHER_LANGUAGES, Lexicon, indicator, sememe_text

Bags = dict[str, sparse.csr_array]

WORD = re.compile(r"[a-z]+")
HAN = re.compile("[\u4e00-\u9fff]")
SUFFIX = re.compile(r"(?<=...)(?:ations?|ness|ity|ing|ed|ly|al|ies|e?s|e|y)$")
STEM_LENGTH = 7
OPENING_WORDS = 3
# WordNet's pointer symbols (`man 5 wninput`), grouped by what they say about sememes.
RELATIONS = {
    "hypernym": "@ @i",
    "hyponym": "~ ~i",
    "similar": "& $ ^",
    "derived": "+ \\ <",
    "antonym": "!",
    "whole": "#m #s #p",
    "part": "%m %s %p",
    "topic": ";c ;r ;u",
    "other": "= * >",
}
STOP_WORD = re.compile(
    "a|an|and|any|as|at|be|by|esp|etc|for|from|in|is|it|its|of|on|or|s|some|that|the|to|which|who"
    "|with"
)


def stems(text: str) -> list[str]:
    """Rough stems, enough to match "marries" with "married"."""
    words = (word for word in WORD.findall(text.lower()) if not STOP_WORD.fullmatch(word))
    return [SUFFIX.sub("", word)[:STEM_LENGTH] for word in words]


class Vocabulary:
    """Numbers tokens as they come. Bags made with one vocabulary can be compared."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def bags(self, **kinds: Iterable[Iterable[str]]) -> Bags:
        numbers = self._numbers
        columns = {
            kind: [sorted({numbers.setdefault(t, len(numbers)) for t in row}) for row in rows]
            for kind, rows in kinds.items()
        }
        return {kind: indicator(rows, len(numbers)) for kind, rows in columns.items()}


def word_bags(lexicon: Lexicon) -> Bags:
    """A row for each synset; the bags whose kind begins with "name" have one for each sememe."""
    synsets, chinese = lexicon.synsets, lexicon.translations["zh"]
    japanese = lexicon.translations["ja"]
    names = [sememe_text(name).split(", ") for name in lexicon.sememes]
    glosses = [stems(synset.gloss) for synset in synsets]
    apart = ("zh", "ja", OTHER_LANGUAGES)
    european = [words for lang, words in lexicon.translations.items() if lang not in apart]
    return {
        **Vocabulary().bags(
            lemma=(map(str.lower, synset.lemmas) for synset in synsets),
            first_lemma=([synset.lemmas[0].lower()] for synset in synsets),
            name=([english] for english, _ in names),
        ),
        **Vocabulary().bags(
            stem=(stems(" ".join(synset.lemmas)) for synset in synsets),
            gloss=glosses,
            opening=(gloss[:OPENING_WORDS] for gloss in glosses),
            name_stem=(stems(english) for english, _ in names),
        ),
        **Vocabulary().bags(zh=chinese, ja=japanese, name_zh=([name] for _, name in names)),
        **Vocabulary().bags(
            hanzi=(HAN.findall("".join(words)) for words in chinese),
            last_hanzi=([word.rstrip("的地")[-1:] for word in words] for words in chinese),
            kanji=(HAN.findall("".join(words)) for words in japanese),
            name_hanzi=(name for _, name in names),
        ),
        **Vocabulary().bags(
            european=(
                [w.lower() for words in row for w in words] for row in zip(*european, strict=True)
            )
        ),
        **Vocabulary().bags(foreign=lexicon.translations[OTHER_LANGUAGES]),
        **Vocabulary().bags(category=([str(s.lexicographer_file)] for s in synsets)),
    }


def graph_bags(lexicon: Lexicon) -> Bags:
    """For each kind of relation, the synsets that it leads to from each synset."""
    row, count = lexicon.synset_row, len(lexicon.synsets)
    bags = {"self": sparse.eye_array(count, dtype=np.float32, format="csr")}
    for kind, listed in RELATIONS.items():
        symbols = set(listed.split())
        targets = [
            sorted({row[to] for symbol, to in synset.pointers if symbol in symbols and to in row})
            for synset in lexicon.synsets
        ]
        bags[kind] = indicator(targets, count)
    lineage = bags["self"]
    while (longer := binary(lineage + lineage @ bags["hypernym"])).nnz > lineage.nnz:
        lineage = longer
    bags["lineage"] = lineage
    bags["grandparent"] = binary(bags["hypernym"] @ bags["hypernym"])
    bags["near"] = binary(sum(bags[kind] for kind in ("hypernym", "similar", "derived", "other")))
    bags["around"] = binary(sum(bags[k] for k in ("self", "near", "antonym", "whole", "topic")))
    return bags


def binary(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(matrix > 0, dtype=np.float32)


def scaled_rows(matrix: sparse.csr_array, norm: int) -> sparse.csr_array:
    """Each row divided by its L1 or L2 norm."""
    lengths = np.maximum(matrix.power(norm).sum(axis=1) ** (1 / norm), 1e-9)
    return sparse.csr_array(sparse.diags_array(1 / lengths) @ matrix, dtype=np.float32)


def rarity(bag: sparse.csr_array) -> sparse.dia_array:
    """Inverse document frequencies, as a diagonal matrix."""
    weights = np.log((1 + bag.shape[0]) / (1 + binary(bag).sum(axis=0)))
    return sparse.diags_array(weights.astype(np.float32))
