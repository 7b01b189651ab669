"""Finding a table's header, and naming the cells below it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, zip_longest
from typing import Any

from kbqa.batch.records import BadRow, Fields, QuestionSource

Cells = list[Any]  # "" is an empty cell.

HEAD_ROWS = 30  # How far down a header is looked for.


def filled(cells: Cells | BadRow) -> int:
    return 1 if isinstance(cells, BadRow) else sum(cell != "" for cell in cells)


def find_header(
    head: Sequence[Cells | BadRow], source: QuestionSource, *, loosely: bool = True
) -> int | None:
    """Which row names the question's column. A lone "Questions" may be a title, or the header."""
    rows = {
        n: row
        for n, row in enumerate(head)
        if isinstance(row, list)
        and source.fits(map(str, row), loosely=loosely)
        and not _follows_questions(row, head[:n])
    }
    if wide := [n for n, row in rows.items() if filled(row) > 1]:
        return wide[0]
    if not rows:
        return None
    first = min(rows)
    header = first + 1 if first + 1 in rows else first
    return None if is_wide(head[header + 1 :]) else header


def _follows_questions(row: Cells, above: Sequence[Cells | BadRow]) -> bool:
    """Below questions in rows as wide as its own, "text" or "question" is data like them."""
    return any(
        isinstance(cells, list) and filled(cells) >= filled(row) and any(map(_asks, cells))
        for cells in above
    )


def _asks(cell: object) -> bool:
    return str(cell).endswith("?")


def is_wide(rows: Sequence[Cells | BadRow]) -> bool:
    return len(rows) > 1 and all(filled(row) > 1 for row in rows)


def is_bare_list(head: Sequence[Cells | BadRow]) -> bool:
    """One column of questions, with no header."""
    first = "".join(map(str, head[0])) if isinstance(head[0], list) else ""
    return _asks(first) and all(filled(row) == 1 for row in head)


def likely_header(head: Sequence[Cells | BadRow]) -> list[str]:
    """The columns to list in a message."""
    row = max(head, key=filled)
    return list(map(str, row)) if isinstance(row, list) else [row.text]


def named_rows(header: Cells, rows: Iterable[Cells | BadRow]) -> Iterator[Fields | BadRow]:
    """A column without a name is kept where it has a value."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = str(cell) or f"column {place}"
        spellings = (name if n == 1 else f"{name} {n}" for n in count(1))
        names[next(spelling for spelling in spellings if spelling not in names)] = None
    for row in rows:
        if isinstance(row, BadRow):
            yield row
        elif filled(row[len(header) :]):
            problem = "the row has more cells than the header; put quotes around text with commas"
            yield BadRow(problem, ", ".join(map(str, row)))
        else:
            cells = zip_longest(names, header, row[: len(header)], fillvalue="")
            yield {name: cell for name, title, cell in cells if title != "" or cell != ""}
