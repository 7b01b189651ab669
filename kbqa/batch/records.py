"""From a row's named cells to its question."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from string import Formatter
from typing import Any

from kbqa.batch.formats import ReadOptions
from kbqa.errors import InputError
from kbqa.wikidata.quoting import quoted

Fields = dict[str, Any]

# What question columns are called, best first.
PLAIN_NAMES = ("question", "questions", "question text")
OTHER_NAMES = ("utterance", "prompt", "query", "text", "q")


@dataclass(frozen=True, slots=True)
class BadRow:
    problem: str
    text: str = ""


@dataclass(frozen=True, slots=True)
class Record:
    id: Any
    question: str
    lang: str | None = None
    others: Fields = field(default_factory=dict)
    problem: str | None = None  # Why the row can't be asked.


class QuestionSource:
    """A column of questions, or a template that the row's cells fill."""

    def __init__(self, options: ReadOptions) -> None:
        self._template = _parse_template(options.template) if options.template else []
        self._column = options.column
        self.is_named = bool(options.column or options.template)
        self.title_rows = 0  # Above the header, once a reader has found that.

    def fits(self, names: Iterable[str], *, loosely: bool = True) -> bool:
        """Whether these columns hold a question. Only `loosely` does "text" or "query" count."""
        keys = set(map(column_key, names))
        if self._template:
            return all(column_key(name) in keys for _, name in self._template if name)
        return any(key in keys for key in self._question_keys(loosely))

    def missing(self, names: Iterable[str]) -> str:
        """What to say of columns that don't fit."""
        found = quoted(", ".join(filter(None, names)))
        if not self.is_named:
            return f"no question column among: {found}; name it with --column, or use --template"
        wanted = self._column or ", ".join(name for _, name in self._template if name)
        return f"no column {quoted(wanted)} among: {found}; check the spelling"

    def record(self, number: int, row: Fields | BadRow) -> Record:
        if isinstance(row, BadRow):
            return Record(str(number), row.text, problem=row.problem)
        others = dict(row)
        names = {column_key(name): name for name in reversed(row)}
        id, lang = (row.get(names.get(key, key)) for key in ("id", "lang"))
        question, problem = "", None
        if not self.fits(row):
            problem = self.missing(row)
        elif self._template:
            question, problem = self._fill(row, names)
        else:
            column = next(names[key] for key in self._question_keys(True) if key in names)
            if isinstance(row[column], dict | list):
                problem = f"{quoted(column)} holds a list or an object, not text"
            else:
                question = _text(others.pop(column))
        for key in ("id", "lang"):
            others.pop(names.get(key, key), None)
        id = str(number) if id in (None, "") else id
        return Record(id, question, _text(lang) or None, others, problem)

    def _question_keys(self, loosely: bool) -> tuple[str, ...]:
        if self._column:
            return (column_key(self._column),)
        return PLAIN_NAMES + OTHER_NAMES if loosely else PLAIN_NAMES

    def _fill(self, row: Fields, names: dict[str, str]) -> tuple[str, str | None]:
        cells = {name: _text(row[names[column_key(name)]]) for _, name in self._template if name}
        question = "".join(text + cells.get(name, "") for text, name in self._template)
        empty = next((name for name, cell in cells.items() if not cell), None)
        return question, empty and f"the cell for {{{empty}}} is empty"


def column_key(name: str) -> str:
    """Equal for "Question_Text " and "question text"."""
    return " ".join(re.split(r"[\s_-]+", name.casefold())).strip()


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _parse_template(template: str) -> list[tuple[str, str]]:
    """Each stretch of text, and the column that follows it. Nothing in braces is evaluated."""
    advice = 'write it like "When was {name} born?"'
    try:
        parts = list(Formatter().parse(template))
    except ValueError as error:
        raise InputError(f"the template has an unmatched brace; {advice}") from error
    names = [name for _, name, _, _ in parts if name is not None]
    if not names or not all(names) or any(spec or flag for _, _, spec, flag in parts):
        raise InputError(f"the template needs plain column names in braces; {advice}")
    return [(text, name or "") for text, name, _, _ in parts]
