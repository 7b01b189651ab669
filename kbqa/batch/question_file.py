"""A file of questions, checked from end to end before the first one is asked."""

import hashlib
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import IO

import chardet

from kbqa.batch.delimited import find_layout, read_delimited
from kbqa.batch.formats import INPUT_SUFFIXES, InputFormat, ReadOptions
from kbqa.batch.json_files import read_json
from kbqa.batch.records import BadRow, Fields, QuestionSource, Record
from kbqa.batch.tables import HEAD_ROWS
from kbqa.errors import InputError
from kbqa.tidying import language_code

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CHUNK = 4096
_SAMPLE = 100_000
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[{"])')
_ZIP_START = b"PK\x03\x04"


class QuestionFile:
    """Reads a private copy, so that a pipe can be read twice and a file can't change midway."""

    def __init__(self, path: Path | None, options: ReadOptions, copy: IO[bytes]) -> None:
        self.path = path
        self.options = options
        self._source = QuestionSource(options)
        self._copy = copy
        self._suffix = path.suffix.lower() if path else ""
        self.digest, sample = self._fill_copy()
        format = options.format or INPUT_SUFFIXES.get(self._suffix)
        is_workbook = format == InputFormat.XLSX or sample.startswith(_ZIP_START)
        self.encoding = "" if is_workbook else options.encoding or _encoding(sample)
        self._format = InputFormat.XLSX if is_workbook else format or self._text_format()
        self.rows, self.columns, self.has_lang = self._survey()
        self.title_rows = self._source.title_rows

    def records(self) -> Iterator[Record]:
        return (self._source.record(number, row) for number, row in enumerate(self._rows(), 1))

    def _fill_copy(self) -> tuple[str, bytes]:
        """The content's hash, and the parts that tell its encoding."""
        digest, sample = hashlib.sha256(), b""
        with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as file:
            while chunk := file.read(_CHUNK):
                digest.update(chunk)
                self._copy.write(chunk)
                if len(sample) < _SAMPLE and not (sample and chunk.isascii()):
                    sample += chunk
        self._copy.flush()
        return digest.hexdigest(), sample

    def _lines(self) -> Iterator[str]:
        with open(self._copy.fileno(), encoding=self.encoding, closefd=False) as text:
            text.seek(0)
            # Files that were joined end to end have a byte-order mark in the middle.
            yield from (line.removeprefix("\ufeff") for line in text)

    def _text_format(self) -> InputFormat:
        if _JSON_START.match("".join(islice(self._lines(), HEAD_ROWS))):
            return InputFormat.JSON
        if self._source.is_named or find_layout(self._lines, self._source, loosely=False):
            return InputFormat.CSV
        return InputFormat.TEXT

    def _rows(self) -> Iterator[Fields | BadRow]:
        match self._format:
            case InputFormat.TEXT:
                return ({"question": line} for line in self._lines() if line.strip())
            case InputFormat.CSV:
                return read_delimited(self._lines, self._source)
            case InputFormat.JSON:
                lang = language_code(self.options.lang) or "en"
                return read_json(self._lines, lang, expect_lines=self._suffix != ".json")
            case InputFormat.XLSX:
                from kbqa.batch.workbooks import read_workbook

                return read_workbook(self._copy, self._source, self.options.sheet)

    def _survey(self) -> tuple[int, list[str], bool]:
        """How many rows there are, their other columns, and whether any names its language."""
        rows, usable, has_lang, first_problem = 0, 0, False, None
        columns: Fields = {}
        for record in self.records():
            rows += 1
            usable += not record.problem
            has_lang |= bool(record.lang)
            first_problem = first_problem or record.problem
            columns |= record.others
        if not usable:
            raise InputError(first_problem or "no questions found; check that it is the right file")
        return rows, list(columns), has_lang


@contextmanager
def open_questions(path: Path | None, options: ReadOptions) -> Iterator[QuestionFile]:
    """None is standard input."""
    name = path or "standard input"
    with tempfile.TemporaryFile() as copy:
        try:
            file = QuestionFile(path, options, copy)
        except OSError as error:
            raise InputError(f"can't read {name}: {error.strerror}; check the path") from error
        except UnicodeError as error:
            raise InputError(
                f"{name} is not {getattr(error, 'encoding', options.encoding)} text throughout; "
                "save it as UTF-8, or name its encoding with --encoding"
            ) from error
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        yield file


def _encoding(sample: bytes) -> str:
    found = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise InputError("neither text nor .xlsx; save it as UTF-8 text, CSV or .xlsx")
    return found
