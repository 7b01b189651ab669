"""Sememes that people gave to synsets: BabelSememe, and the HowNet definitions of STG."""

import re
from collections import defaultdict

from sememe_kb.downloads import Download, fetch
from sememe_kb.sources import files
from sememe_kb.sources.wordnet import synset_id

Labels = dict[str, tuple[str, ...]]

SEMEME_IN_DEFINITION = re.compile(r'[{"]([^{}":|]+\|[^{}":|]+)')
MISSPELLED = "Brunei|乌干达"  # Half Brunei and half Uganda: in STG, but in no edition of HowNet.


def read_rows(download: Download, separator: str | None = None) -> list[list[str]]:
    lines = fetch(download).read_text(encoding="utf-8").splitlines()
    return [line.strip().split(separator) for line in lines if line.strip()]


def read_babelnet_ids() -> dict[str, list[str]]:
    """A BabelNet id to its WordNet synsets; nearly always there is one."""
    synsets: dict[str, list[str]] = defaultdict(list)
    for babelnet, *wordnet in read_rows(files.BABELNET_TO_WORDNET):
        synsets[babelnet] += map(_wordnet_id, wordnet)
    return dict(synsets)


def read_babelsememe() -> Labels:
    synsets = read_babelnet_ids()
    return {
        synset: tuple(dict.fromkeys(sememes))
        for babelnet, *sememes in read_rows(files.ANNOTATIONS)
        for synset in synsets[babelnet]
    }


def read_definitions() -> Labels:
    """The sememes in each synset's HowNet definition, without their structure."""
    return {
        _wordnet_id(synset): sememes_in(definition)
        for synset, _, definition, *_ in read_rows(files.DEFINITIONS, "\t")
    }


def read_taxonomy() -> list[tuple[str, ...]]:
    """HowNet's (sememe, relation, sememe) triples."""
    return [tuple(row) for row in read_rows(files.TAXONOMY)]


def read_inventory() -> list[str]:
    """The sorted names of the sememes that the data sets or the taxonomy use."""
    labels = [*read_babelsememe().values(), *read_definitions().values()]
    names = {name for group in [*labels, *read_taxonomy()] for name in group}
    return sorted(name for name in names.union(*read_rows(files.ENTITIES)) if "|" in name)


def sememes_in(definition: str) -> tuple[str, ...]:
    """The sememes that a HowNet definition names, in order.

    >>> sememes_in('{human|人:RelateTo="Costa Rica|哥斯达黎加",{own|有:possessor={~}}}')
    ('human|人', 'Costa_Rica|哥斯达黎加', 'own|有')
    """
    names = SEMEME_IN_DEFINITION.findall(definition.partition("RMK=")[0])
    return tuple(dict.fromkeys(name.replace(" ", "_") for name in names if name != MISSPELLED))


def _wordnet_id(prefixed: str) -> str:
    return synset_id(prefixed.removeprefix("wn:")[:-1], prefixed[-1])
