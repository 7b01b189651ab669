"""Questions with their gold queries and answers, from a file in any of the benchmarks' layouts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eval.values import Values, value_set
from kbqa.batch.formats import ReadOptions
from kbqa.batch.question_file import open_questions
from kbqa.batch.records import Fields, Record, column_key
from kbqa.errors import InputError
from kbqa.result import LIST_SEPARATOR
from kbqa.tidying import language_code
from kbqa.wikidata.quoting import quoted

_PUBLISHED_FIELDS = ("published", "answers", "results")


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    question: str
    lang: str | None = None
    sparql: str | None = None
    published: Values | None = None  # None: the set publishes none. Empty: there is no answer.
    expected: Values | None = None  # On the KB under test, if the file says so.
    kind: str | None = None
    answer_type: str | None = None  # Only QALD's files have one.
    english: str | None = None  # The original, if the question is a translation.


def read_cases(path: Path, lang: str | None = None, gold_field: str | None = None) -> list[Case]:
    """The questions in `lang`, or in no stated language. Any row that is unusable is an error.

    `gold_field` names a field that holds what the gold query returns on the KB under test.
    """
    cases, fields = [], set[str]()
    with open_questions(path, ReadOptions(lang=lang)) as file:
        for number, record in enumerate(file.records(), 1):
            row = {column_key(name): value for name, value in record.others.items()}
            fields |= row.keys()
            try:
                case = _case(record, row, lang, gold_field)
            except InputError as error:
                raise InputError(f"{path}, question {number}: {error}") from error
            if not lang or case.lang == lang:
                cases.append(case)
    if not cases:
        raise InputError(f"{path} has no question in the language {lang!r}; leave out --lang")
    if gold_field and column_key(gold_field) not in fields:
        raise InputError(f"{path} has no field {quoted(gold_field)!r}; check the spelling")
    if not any(c.sparql or c.published is not None or c.expected is not None for c in cases):
        raise InputError(f"{path} has nothing to score against; add `sparql` or `published`")
    return cases


def _case(record: Record, row: Fields, lang: str | None, gold_field: str | None) -> Case:
    if record.problem or not record.question:
        raise InputError(record.problem or "it is empty; write one, or remove the row")
    published = next((row[name] for name in _PUBLISHED_FIELDS if name in row), None)
    return Case(
        str(row.get("questionid", record.id)),
        record.question,
        language_code(record.lang) if record.lang else lang,
        _query(row),
        _answers(published),
        _answers(row.get(column_key(gold_field))) if gold_field else None,
        str(row.get("kind") or "") or None,
        row.get("answertype"),
        str(row.get("english") or "") or None,
    )


def _query(row: Fields) -> str | None:
    match row:
        case {"sparql": query} | {"query": {"sparql": query}}:
            if not isinstance(query, str | None):
                raise InputError("its `sparql` is not text; give the query as one string")
            return (query or "").strip() or None
    return None


def _answers(field: Any) -> Values | None:
    if isinstance(field, str):  # A table's cell.
        return value_set(field.split(LIST_SEPARATOR)) if field.strip() else None
    return None if field is None else value_set(_values(field))


def _values(part: Any) -> list[object]:
    """From plain values, SPARQL results, or the rows of those, with all their columns."""
    match part:
        case str() | int() | float():
            return [part]
        case list(parts) | {"results": {"bindings": list(parts)}}:
            return [value for each in parts for value in _values(each)]
        case {"boolean": bool(value)} | {"value": str() | int() | float() as value}:
            return [value]
        case {"head": dict() as head} if "value" not in head:  # A result without rows.
            return []
        case dict() if all(isinstance(term, dict) for term in part.values()):
            return _values(list(part.values()))
    raise InputError(f"{quoted(str(part))} is not an answer; list values such as Q42 or 1961")
