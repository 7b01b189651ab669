"""Princeton WordNet 3.0, from NLTK's copy of its database files (see `man 5 wndb`)."""

import re
from collections import defaultdict
from dataclasses import dataclass

from sememe_kb.errors import SememeKBError

FILE_OF_POS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POS_OF_SENSE_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
ADJECTIVE_MARKER = re.compile(r"\((a|p|ip)\)$")
EXAMPLES = re.compile(r'[;:,]\s*".*')


@dataclass(frozen=True)
class Synset:
    """`id` is like "10193967-n"; `pointers` pairs WordNet's relation symbols with such ids."""

    id: str
    lexicographer_file: int
    lemmas: tuple[str, ...]
    gloss: str
    pointers: tuple[tuple[str, str], ...]

    @property
    def pos(self) -> str:
        return self.id[-1]


def synset_id(offset: str, pos: str) -> str:
    """Satellite adjectives count as adjectives, as in the Open Multilingual Wordnet."""
    return f"{offset}-{'a' if pos == 's' else pos}"


def corpus_text(corpus: str, name: str, encoding: str = "utf-8") -> str:
    """A file of an NLTK corpus, zipped or not, from NLTK's usual folders or NLTK_DATA."""
    import nltk

    try:
        pointer = nltk.data.find(f"corpora/{corpus}/{name}")
    except LookupError:
        raise SememeKBError(
            f"NLTK's {corpus} corpus is missing or unreadable. "
            f"Run: python -m nltk.downloader {corpus}"
        ) from None
    with pointer.open() as file:
        return str(file.read(), encoding)


def read_synsets() -> list[Synset]:
    """All synsets, sorted by id."""
    lines = (
        line
        for name in FILE_OF_POS.values()
        for line in corpus_text("wordnet", f"data.{name}").splitlines()
        if not line.startswith(" ")  # The licence heads each file.
    )
    return sorted(map(parse_synset, lines), key=lambda synset: synset.id)


def parse_synset(line: str) -> Synset:
    head, _, gloss = line.partition(" | ")
    offset, lexicographer_file, pos, lemma_count, *fields = head.split()
    end = 2 * int(lemma_count, 16)
    links = fields[end + 1 : end + 1 + 4 * int(fields[end])]
    return Synset(
        synset_id(offset, pos),
        int(lexicographer_file),
        tuple(ADJECTIVE_MARKER.sub("", word).replace("_", " ") for word in fields[:end:2]),
        EXAMPLES.sub("", gloss).strip(" ;"),
        tuple((links[i], synset_id(links[i + 1], links[i + 2])) for i in range(0, len(links), 4)),
    )


def read_sense_counts() -> dict[tuple[str, str], tuple[int, int]]:
    """(lower-case lemma, synset id) to its count in SemCor and its sense number."""
    counts = {}
    for line in corpus_text("wordnet", "index.sense").splitlines():
        key, offset, number, count = line.split()
        lemma, _, rest = key.partition("%")
        synset = synset_id(offset, POS_OF_SENSE_KEY[rest[0]])
        counts[lemma.replace("_", " "), synset] = int(count), int(number)
    return counts


def read_irregular_forms() -> dict[str, list[tuple[str, str]]]:
    """An irregular form to its base forms, each with its part of speech."""
    forms: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for pos, name in FILE_OF_POS.items():
        for line in corpus_text("wordnet", f"{name}.exc").splitlines():
            form, *bases = (word.replace("_", " ") for word in line.split())
            forms[form] += [(base, pos) for base in bases]
    return dict(forms)
