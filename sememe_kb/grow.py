"""Laying people's annotations, HowNet and the user's corrections over the predictions."""

from collections.abc import Mapping
from pathlib import Path

from sememe_kb.archive import Contents, check_replaceable, write_archive
from sememe_kb.corrections import read_corrections
from sememe_kb.hownet import add_hownet
from sememe_kb.kb import PACKAGED_KB, SememeKB, grown_kb_path
from sememe_kb.senses import Origin, Sememe, Sense
from sememe_kb.sources.annotations import read_babelsememe, read_definitions, read_taxonomy


def grow(
    output: Path | None = None,
    *,
    base: Path | None = None,
    annotations: bool = True,
    hownet: Path | None = None,
    corrections: Path | None = None,
) -> SememeKB:
    """Write a KB, by default where `SememeKB.open` finds it. The old one stays until the end.

    Later layers win: `base`, STG's definitions, BabelSememe, and then the corrections.
    """
    output = output or grown_kb_path()
    check_replaceable(output)
    kb = SememeKB.open(base or PACKAGED_KB)
    corrected = read_corrections(corrections, kb) if corrections else {}
    contents = kb.contents()
    if hownet:
        add_hownet(contents, hownet)
    if annotations:
        _lay_over(contents, read_definitions() | read_babelsememe(), Origin.ANNOTATED)
        contents.taxonomy = read_taxonomy()
    _lay_over(contents, corrected, Origin.CORRECTED)
    write_archive(contents, output)
    return SememeKB.open(output)


def _lay_over(contents: Contents, labels: Mapping[str, tuple[str, ...]], origin: Origin) -> None:
    for synset, names in labels.items():
        if names and synset in contents.senses:
            contents.senses[synset] = Sense(synset, origin, tuple(map(Sememe, names)))
