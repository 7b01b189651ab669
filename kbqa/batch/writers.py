"""Writing results as JSON Lines, CSV or xlsx. No cell runs as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

from kbqa.batch.formats import OutputFormat
from kbqa.batch.question_file import QuestionFile
from kbqa.batch.records import Record, column_key
from kbqa.json_text import to_json
from kbqa.result import Result, Status

MAX_XLSX_ROWS = 1_048_575
_MAX_XLSX_CELL = 32_000  # Excel's limit is 32,767.
_CONTINUED = " [continued at the end of the row]"
# What XML has no place for, or a terminal would act on.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Also after ; and tab, where a spreadsheet set to those delimiters starts a new cell.
_FORMULA = re.compile(r'(^\s*|[;\t\r\n]"*)(?=[=+\-@＝＋－＠])')
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


class Writer:
    """Turns each result into a line of JSON, which can be kept, and such lines into the output."""

    def __init__(self, format: OutputFormat, questions: QuestionFile, evidence: bool) -> None:
        self._format = format
        self._columns = questions.columns
        self._has_lang = questions.has_lang
        blank = Result("", Status.ERROR, "", evidence=() if evidence else None)
        self._result_columns = list(blank.to_row())[1:]

    def line(self, record: Record, result: Result) -> str:
        if self._format == OutputFormat.JSONL:
            fields = result.to_dict() | {"lang": result.lang or record.lang}
            return to_json({"id": record.id, **fields, "input": record.others})
        row = result.to_row()
        return to_json(
            [
                record.id,
                record.question,
                *[record.lang] * self._has_lang,
                *map(record.others.get, self._columns),
                *map(row.get, self._result_columns),
            ]
        )

    def write(self, lines: Iterable[str], file: IO[bytes]) -> None:
        if self._format == OutputFormat.XLSX:
            _write_xlsx(self._header(), map(json.loads, lines), file)
            return
        if self._format == OutputFormat.CSV:
            file.write(_csv_line(self._header()))
        for line in lines:
            is_csv = self._format == OutputFormat.CSV
            file.write(_csv_line(json.loads(line)) if is_csv else f"{line}\n".encode())
            file.flush()

    def _header(self) -> list[str]:
        """Our columns keep their names, so an input column that has one of them gives way."""
        ours = ["id", "question", *["lang"] * self._has_lang]
        taken = set(map(column_key, ours + self._result_columns))
        for name in self._columns:
            while column_key(name) in taken:
                name = f"input.{name}"
            taken.add(column_key(name))
            ours.append(name)
        return ours + self._result_columns


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else "" if value is None else to_json(value)
    return _CONTROLS.sub("\ufffd", text)


def _csv_line(cells: Sequence[Any]) -> bytes:
    line = io.StringIO()
    texts = map(_text, cells)
    csv.writer(line).writerow(t if _NUMBER.fullmatch(t) else _FORMULA.sub(r"\1'", t) for t in texts)
    return line.getvalue().encode()


def _write_xlsx(header: list[str], rows: Iterable[list[Any]], file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("answers")
    sheet.freeze_panes = "A2"
    for place, name in enumerate(header, 1):
        is_prose = name in ("question", "answer", "reading", "reason", "evidence")
        sheet.column_dimensions[get_column_letter(place)].width = 45 if is_prose else 14

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"  # Whatever it starts with.
        return text

    sheet.append([cell(_text(name)) for name in header])
    for row in rows:
        sheet.append([cell(value) for value in _xlsx_values(row)])
    book.save(file)


def _xlsx_values(row: list[Any]) -> list[Any]:
    values: list[Any] = []
    overflow: list[str] = []
    for value in row:
        # A spreadsheet would round a longer whole number, such as an id.
        if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15):
            values.append(value)
            continue
        text, size = _text(value), _MAX_XLSX_CELL
        values.append(text[:size] + _CONTINUED if len(text) > size else text or None)
        overflow += (text[start : start + size] for start in range(size, len(text), size))
    return values + overflow
