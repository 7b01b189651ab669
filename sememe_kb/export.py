"""Exporting a KB for other tools. Nothing that already exists is overwritten."""

import csv
from pathlib import Path

from sememe_kb.atomic import replacing, unused
from sememe_kb.hownet import write_resources
from sememe_kb.kb import SememeKB

FORMULA_MARKS = ("=", "+", "-", "@")


def export_openhownet(kb: SememeKB, folder: Path) -> None:
    """Write `folder/resources`. OpenHowNet loads it once OPENHOWNET_RESOURCE_PATH is `folder`."""
    with replacing(unused(folder / "resources")) as draft:
        write_resources(kb.contents(), draft)


def export_tsv(kb: SememeKB, path: Path) -> None:
    """Write a row for each sense, and the wordnets' licences in a file beside it."""
    notice = unused(path.parent / f"{unused(path).name}.NOTICE.txt")
    contents = kb.contents()
    spellings = [contents.spellings(lang) for lang in kb.languages]
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter="\t", lineterminator="\n")
        table.writerow(["synset", "sememes", "confidences", "origin", "gloss", *kb.languages])
        for sense in contents.senses.values():
            cells = [
                sense.id,
                " ".join(sememe.name for sememe in sense.sememes),
                " ".join(f"{sememe.confidence:.2f}" for sememe in sense.sememes),
                sense.origin,
                contents.glosses[sense.id],
                *("; ".join(words.get(sense.id, ())) for words in spellings),
            ]
            # A spreadsheet would run a cell like "-ism" or "=sum" as a formula.
            table.writerow(f"'{cell}" if cell.startswith(FORMULA_MARKS) else cell for cell in cells)
        notice.write_text(contents.notice, encoding="utf-8")
