"""Reading xlsx."""

import datetime
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import openpyxl

from kbqa.batch.records import BadRow, Fields, QuestionSource, column_key
from kbqa.batch.tables import (
    HEAD_ROWS,
    Cells,
    filled,
    find_header,
    is_bare_list,
    likely_header,
    named_rows,
)
from kbqa.errors import InputError
from kbqa.wikidata.quoting import quoted


def read_workbook(
    file: IO[bytes], source: QuestionSource, sheet: str | None
) -> Iterator[Fields | BadRow]:
    # They are about styles and extensions that would be lost on saving, and nothing is saved.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    try:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        yield from _table(_sheets(book.worksheets, sheet), source)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part leads to.
        raise InputError(
            f"not a readable workbook ({quoted(str(error))}); save it again as .xlsx or CSV"
        ) from error


def _sheets(sheets: list[Any], wanted: str | None) -> list[Any]:
    if wanted is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if named := [sheet for sheet in sheets if column_key(sheet.title) == column_key(wanted)]:
        return named[:1]
    raise InputError(f"no sheet {quoted(wanted)} among: {_titles(sheets)}; check the spelling")


def _table(sheets: list[Any], source: QuestionSource) -> Iterator[Fields | BadRow]:
    heads = {sheet: head for sheet in sheets if (head := list(islice(_rows(sheet), HEAD_ROWS)))}
    headers = {s: n for s, head in heads.items() if (n := find_header(head, source)) is not None}
    if len(headers) > 1:
        raise InputError(f"several sheets fit ({_titles(list(headers))}); choose one with --sheet")
    if headers:
        sheet, source.title_rows = headers.popitem()
        rows = islice(_rows(sheet), source.title_rows, None)
        names = next(rows)
        # In a sheet, a cell to the right of the header is no sign of a broken row.
        width = max(map(len, _rows(sheet)))
        yield from named_rows(names + [""] * (width - len(names)), rows)
    elif heads:
        sheet, head = next(iter(heads.items()))
        if source.is_named or len(heads) > 1 or not is_bare_list(head):
            raise InputError(source.missing(likely_header(head)))
        yield from named_rows(["question"], ([c for c in r if c != ""] for r in _rows(sheet)))


def _rows(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    rows = ([_cell(value) for value in row] for row in sheet.iter_rows(values_only=True))
    return filter(filled, rows)


def _cell(value: object) -> object:
    match value:
        case None:
            return ""
        case int() | float():
            return value
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value).strip()


def _titles(sheets: list[Any]) -> str:
    return quoted(", ".join(sheet.title for sheet in sheets))
