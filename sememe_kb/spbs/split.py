"""The paper's split of BabelSememe into training, validation and test synsets."""

from collections import defaultdict
from dataclasses import dataclass

from sememe_kb.downloads import Download
from sememe_kb.sources import files
from sememe_kb.sources.annotations import Labels, read_babelnet_ids, read_definitions, read_rows

HAVE_SEMEME = 0

Triple = tuple[str, int, str]


@dataclass(frozen=True)
class Split:
    """`relations` links synsets to synsets and sememes to sememes, never one to the other.

    `extra` has the HowNet definitions of synsets in none of the three parts.
    """

    train: Labels
    valid: Labels
    test: Labels
    extra: Labels
    relations: list[Triple]


def read_split() -> Split:
    wordnet_ids = read_babelnet_ids()
    entities = {number: name for name, number in read_rows(files.ENTITIES)}
    # Five BabelNet synsets merge several of WordNet's. The first stands for them all.
    aliases = {number: wordnet_ids.get(name, [name]) for number, name in entities.items()}

    def triples(download: Download) -> list[Triple]:
        return [(aliases[h][0], int(r), aliases[t][0]) for h, t, r in read_rows(download)]

    training = triples(files.TRAIN)
    in_split = {alias for group in aliases.values() for alias in group}
    return Split(
        train=_labels(training),
        valid=_labels(triples(files.VALID)),
        test=_labels(triples(files.TEST)),
        extra={s: names for s, names in read_definitions().items() if names and s not in in_split},
        relations=[triple for triple in training if triple[1] != HAVE_SEMEME],
    )


def _labels(triples: list[Triple]) -> Labels:
    labels: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for synset, relation, sememe in triples:
        if relation == HAVE_SEMEME:
            labels[synset][sememe] = None
    return {synset: tuple(sememes) for synset, sememes in labels.items()}
