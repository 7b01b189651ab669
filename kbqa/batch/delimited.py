"""Reading CSV and its kin."""

import csv
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from kbqa.batch.records import BadRow, Fields, QuestionSource
from kbqa.batch.tables import (
    HEAD_ROWS,
    Cells,
    filled,
    find_header,
    is_bare_list,
    is_wide,
    likely_header,
    named_rows,
)
from kbqa.errors import InputError

Lines = Callable[[], Iterable[str]]  # Starts from the top on each call.

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # For a file of one column, whose commas are text.


def read_delimited(lines: Lines, source: QuestionSource) -> Iterator[Fields | BadRow]:
    if layout := find_layout(lines, source, loosely=True):
        delimiter, source.title_rows = layout
        rows = islice(_rows(lines(), delimiter), source.title_rows, None)
        names = next(rows)
        assert isinstance(names, list)
        return named_rows(names, rows)
    heads = [_head(lines, delimiter) for delimiter in _DELIMITERS]
    widest = max(heads, key=lambda head: sum(map(filled, head)))
    if not widest:
        return iter(())
    if not source.is_named and is_bare_list(widest):
        return named_rows(["question"], _rows(lines(), _NO_DELIMITER))
    advice = "" if source.is_named else "; for a question a line, pass --input-format text"
    raise InputError(source.missing(likely_header(widest)) + advice)


def find_layout(lines: Lines, source: QuestionSource, *, loosely: bool) -> tuple[str, int] | None:
    """The delimiter under which some row is a header, and that row's place.

    `csv.Sniffer` goes by counts, which titles and commas in questions upset.
    """
    heads = {delimiter: _head(lines, delimiter) for delimiter in _NO_DELIMITER + _DELIMITERS}
    found = [
        (len(row), delimiter, n)
        for delimiter, head in heads.items()
        if (n := find_header(head, source, loosely=loosely)) is not None
        and isinstance(row := head[n], list)
    ]
    if not found:
        return None
    width, delimiter, n = max(found, key=lambda layout: layout[0])
    is_title = width == 1 and any(
        is_wide(rest := head[n + 1 :]) and len(set(map(filled, rest))) == 1
        for head in heads.values()
    )
    return None if is_title else (delimiter, n)


def _head(lines: Lines, delimiter: str) -> list[Cells | BadRow]:
    return list(islice(_rows(lines(), delimiter), HEAD_ROWS))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Cells | BadRow]:
    """The rows that are not blank. A stray quote spoils its own line, and no other."""
    numbered = enumerate(lines, 1)
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def next_line() -> str:
        taken.append(again.popleft() if again else next(numbered))
        return taken[-1][1]

    while True:
        taken.clear()
        feed = iter(next_line, None)
        try:
            row = next(csv.reader(feed, delimiter=delimiter, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error as error:
            (number, line), *rest = taken
            again.extendleft(reversed(rest))
            problem = f"line {number} is not valid CSV ({error}); check its quotes"
            yield BadRow(problem, line.strip())
        else:
            if filled(cells := [cell.strip() for cell in row]):
                yield cells
