"""Reading JSON, JSON Lines and QALD's JSON."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import Any

from kbqa.batch.delimited import Lines
from kbqa.batch.records import BadRow, Fields
from kbqa.errors import InputError

_MAX_DEPTH = 100


def read_json(lines: Lines, lang: str, *, expect_lines: bool) -> Iterator[Fields | BadRow]:
    """Either layout is read under either extension, since people mix them up."""
    first = next((line.strip() for line in lines() if line.strip()), "")
    try:
        value = _parse(first)
        is_lines = not isinstance(value, list) and _question_list(value) is None
    except ValueError:
        is_lines = not first or (expect_lines and first != "{" and not first.startswith("["))
    if is_lines:
        return _lines(lines(), lang)
    try:
        document = _parse("".join(lines()))
    except ValueError as error:
        raise InputError(f"not valid JSON ({error}); correct it there") from error
    entries = _question_list(document)
    return (_row(entry, lang) for entry in ([document] if entries is None else entries))


def _lines(lines: Iterable[str], lang: str) -> Iterator[Fields | BadRow]:
    for number, line in enumerate(lines, 1):
        if text := line.strip():
            try:
                yield _row(_parse(text), lang)
            except ValueError as error:
                cause = error.msg if isinstance(error, json.JSONDecodeError) else error
                yield BadRow(f"line {number} is not valid JSON ({cause})", text)


def _parse(text: str) -> Any:
    """NaN and the infinities become text, so that the output is valid JSON."""
    try:
        return json.loads(text, parse_constant=str, parse_float=_finite)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _finite(text: str) -> float | str:
    return number if math.isfinite(number := float(text)) else text


def _question_list(document: Any) -> list[Any] | None:
    match document:
        case list(entries) | {"questions": list(entries)}:
            return entries
    return None


def _row(entry: Any, lang: str) -> Fields | BadRow:
    if _is_deeper(entry, _MAX_DEPTH):
        return BadRow(f"the row is nested more than {_MAX_DEPTH} levels deep")
    match entry:
        case str():
            return {"question": entry}
        case {"question": [{"string": _}, *_] as versions}:
            return {**entry, **_qald_question(versions, lang)}
        case dict():
            return entry
    return BadRow('the row is not an object like {"question": "..."}', json.dumps(entry))


def _qald_question(versions: list[Any], lang: str) -> Fields:
    """QALD lists a question's translations. Takes the one in `lang`, or else the first."""
    written = [v for v in versions if isinstance(v, dict) and v.get("string")] or versions[:1]
    chosen = next((v for v in written if v.get("language") == lang), written[0])
    return {"question": chosen["string"], "lang": chosen.get("language")}


def _is_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(part, levels - 1) for part in parts)
