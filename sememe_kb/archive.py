"""The KB's file: a ZIP archive of sorted, tab-separated tables.

    manifest.json   the format's version and the languages
    sememes.tsv     name
    senses.tsv      id, origin, then "sememe row:confidence in percent" for each sememe
    glosses.tsv     the definition of the sense in the same row
    words/xx.tsv    word key, then "sense row:weight:spelling" for each sense, heaviest first
    irregular.tsv   English word key, then "part of speech:base form" for each base form
    taxonomy.tsv    sememe, relation, sememe (may be empty)
    NOTICE.txt      the sources' licences

A table is inflated when first needed and searched by bisection, so there is no index to build.
"""

import io
import json
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from sememe_kb.atomic import replacing
from sememe_kb.downloads import cache_dir
from sememe_kb.errors import SememeKBError
from sememe_kb.morphology import word_key
from sememe_kb.senses import Origin, Sememe, Sense

FORMAT = 1
LARGE_TABLE = 1 << 20


class Word(NamedTuple):
    """A word in one sense. Its heavier senses are listed first."""

    spelling: str
    sense: str
    weight: int


@dataclass
class Contents:
    """A whole KB in memory, to build or to edit."""

    sememe_names: list[str]
    senses: dict[str, Sense] = field(default_factory=dict)
    glosses: dict[str, str] = field(default_factory=dict)
    words: dict[str, list[Word]] = field(default_factory=dict)
    irregular: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    taxonomy: list[tuple[str, ...]] = field(default_factory=list)
    notice: str = ""

    def spellings(self, lang: str) -> dict[str, list[str]]:
        return by_sense(self.words[lang])


def by_sense(words: Iterable[Word]) -> dict[str, list[str]]:
    """Each sense's spellings, the heaviest first."""
    spellings = defaultdict(list)
    for word in sorted(words, key=lambda word: -word.weight):
        spellings[word.sense].append(word.spelling)
    return dict(spellings)


class Archive:
    """Reads a KB file. It is held in memory, so replacing the file never disturbs a reader."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.table = cache(lambda name: self.text(f"{name}.tsv").split("\n")[:-1])
        self.sense = cache(self._parse_sense)
        self._sememe = cache(self._parse_sememe)
        try:
            self._zip = ZipFile(io.BytesIO(path.read_bytes()))
            manifest = json.loads(self.text("manifest.json"))
            if manifest["format"] != FORMAT:
                raise self._unreadable(f"format {manifest['format']}, not {FORMAT}")
            self.languages: tuple[str, ...] = tuple(manifest["languages"])
        except OSError as error:
            raise self._unreadable(error.strerror) from error
        except (BadZipFile, KeyError, TypeError, ValueError) as error:
            raise self._unreadable("not a KB file") from error

    def text(self, name: str) -> str:
        try:
            return self._inflated(self._zip.getinfo(name)).decode()
        except (BadZipFile, KeyError, ValueError, zlib.error) as error:
            raise self._unreadable(f"{name} is missing or damaged") from error

    def row_of(self, table: str, key: str) -> int | None:
        """The number of the row whose first cell is `key`."""
        rows, prefix = self.table(table), key + "\t"
        row = bisect_left(rows, prefix)
        return row if row < len(rows) and rows[row].startswith(prefix) else None

    def cells(self, table: str, key: str) -> list[str]:
        row = self.row_of(table, key)
        return [] if row is None else self.table(table)[row].split("\t")[1:]

    def entries(self, lang: str, key: str) -> list[tuple[str, int, int]]:
        """The spelling, sense row and weight of each sense of a word."""
        return [_parse_entry(key, cell) for cell in self.cells(f"words/{lang}", key)]

    def words(self, lang: str) -> Iterator[Word]:
        ids = [row.partition("\t")[0] for row in self.table("senses")]
        for row in self.table(f"words/{lang}"):
            key, *cells = row.split("\t")
            for cell in cells:
                spelling, sense_row, weight = _parse_entry(key, cell)
                yield Word(spelling, ids[sense_row], weight)

    def rows_with(self, names: Iterable[str]) -> list[int]:
        """The rows of the senses that have all these sememes."""
        senses = self.table("senses")
        rows = list(range(len(senses)))
        for name in names:
            cell = f"\t{self.table('sememes').index(name)}:"
            rows = [row for row in rows if cell in senses[row]]
        return rows

    def irregular(self, key: str) -> list[tuple[str, str]]:
        return [(cell[2:], cell[0]) for cell in self.cells("irregular", key)]

    def contents(self) -> Contents:
        senses = [self.sense(row) for row in range(len(self.table("senses")))]
        ids = [sense.id for sense in senses]
        irregular_forms = (row.partition("\t")[0] for row in self.table("irregular"))
        return Contents(
            sememe_names=list(self.table("sememes")),
            senses=dict(zip(ids, senses, strict=True)),
            glosses=dict(zip(ids, self.table("glosses"), strict=True)),
            words={lang: list(self.words(lang)) for lang in self.languages},
            irregular={form: self.irregular(form) for form in irregular_forms},
            taxonomy=[tuple(row.split("\t")) for row in self.table("taxonomy")],
            notice=self.text("NOTICE.txt"),
        )

    def _inflated(self, member: ZipInfo) -> bytes:
        """A large table is cached as it is, since inflating it is most of a first lookup."""
        if member.file_size < LARGE_TABLE:
            return self._zip.read(member)
        copy = cache_dir() / f"sememe-tables-v{FORMAT}" / f"{member.CRC:08x}-{member.file_size}"
        with suppress(OSError):
            if zlib.crc32(data := copy.read_bytes()) == member.CRC:
                return data
        data = self._zip.read(member)
        with suppress(SememeKBError), replacing(copy) as draft:  # The cache may be read-only.
            draft.write_bytes(data)
        return data

    def _parse_sense(self, row: int) -> Sense:
        sense_id, origin, *cells = self.table("senses")[row].split("\t")
        return Sense(sense_id, Origin(origin), tuple(map(self._sememe, cells)))

    def _parse_sememe(self, cell: str) -> Sememe:
        row, percent = cell.split(":")
        return Sememe(self.table("sememes")[int(row)], int(percent) / 100)

    def _unreadable(self, cause: str | None) -> SememeKBError:
        return SememeKBError(
            f"Could not read the sememe KB {self.path} ({cause}). "
            "Run `kbqa sememes grow` to make a new one."
        )


def check_replaceable(path: Path) -> None:
    """Refuse a path that holds something other than a KB, whole or damaged."""
    if path.is_dir():
        raise SememeKBError(f"{path} is a folder. Name a file for the KB, like sememes.zip.")
    with suppress(OSError), path.open("rb") as file:
        start = file.read(64)  # The header of a ZIP archive's first member, with its name.
        if start and not (start.startswith(b"PK") and b"manifest.json" in start):
            raise SememeKBError(f"{path} is not a sememe KB. Remove it, or name another file.")


def write_archive(contents: Contents, path: Path) -> None:
    """Write a KB file in one step. The same contents always give the same bytes."""
    ids = sorted(contents.senses)
    sense_rows = {sense_id: row for row, sense_id in enumerate(ids)}
    used = {sememe.name for sense in contents.senses.values() for sememe in sense.sememes}
    # New sememes go last, so that a model trained on the old inventory keeps its numbering.
    names = [*contents.sememe_names, *sorted(used.difference(contents.sememe_names))]
    sememe_rows = {name: row for row, name in enumerate(names)}
    tables: dict[str, Iterable[str]] = {
        "sememes": names,
        "senses": (_sense_row(contents.senses[sense_id], sememe_rows) for sense_id in ids),
        "glosses": (" ".join(contents.glosses[sense_id].split()) for sense_id in ids),
        "irregular": sorted(
            "\t".join([word_key(form), *(f"{pos}:{word_key(base)}" for base, pos in bases)])
            for form, bases in contents.irregular.items()
        ),
        "taxonomy": map("\t".join, contents.taxonomy),
    }
    manifest = json.dumps({"format": FORMAT, "languages": list(contents.words)})
    with replacing(path) as draft, ZipFile(draft, "w") as archive:
        for lang, words in contents.words.items():
            tables[f"words/{lang}"] = _word_rows(words, sense_rows)
        files = {f"{name}.tsv": "".join(f"{r}\n" for r in rows) for name, rows in tables.items()}
        for name, text in {
            "manifest.json": manifest,
            "NOTICE.txt": contents.notice,
            **files,
        }.items():
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)


def _sense_row(sense: Sense, sememe_rows: dict[str, int]) -> str:
    cells = (f"{sememe_rows[s.name]}:{max(1, round(100 * s.confidence))}" for s in sense.sememes)
    return "\t".join([sense.id, sense.origin, *cells])


def _word_rows(words: list[Word], sense_rows: dict[str, int]) -> list[str]:
    cells: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for word in sorted(words, key=lambda word: -word.weight):
        if key := word_key(word.spelling):
            # A spelling that is the key itself, as most are, is left out.
            spelling = "" if word.spelling == key else " ".join(word.spelling.split())
            cells[key].setdefault(word.sense, f"{sense_rows[word.sense]}:{word.weight}:{spelling}")
    return sorted("\t".join([key, *senses.values()]) for key, senses in cells.items())


def _parse_entry(key: str, cell: str) -> tuple[str, int, int]:
    row, weight, spelling = cell.split(":", 2)
    return spelling or key, int(row), int(weight)
