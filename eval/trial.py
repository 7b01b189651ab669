"""One question asked and judged."""

import json
import time
from dataclasses import dataclass
from typing import Any, Self

from eval.cases import Case
from eval.gold import UnreadableQuery, run_gold
from eval.metrics import score
from eval.misses import Miss, find_miss
from eval.system import System
from eval.values import Values, value_set
from kbqa.errors import KBError
from kbqa.json_text import to_json
from kbqa.result import Status


@dataclass(frozen=True, slots=True)
class Trial:
    case: Case
    result: dict[str, Any]  # As `Result.to_dict` gives it.
    expected: Values | None  # On this KB. None: there is no gold query, or it failed.
    gold_error: str | None
    miss: Miss | None
    seconds: float

    @property
    def status(self) -> Status:
        return Status(self.result["status"])

    @property
    def given(self) -> Values | None:
        """None if the question failed, which is not the same as declining it."""
        values = value_set(answer["value"] for answer in self.result["answers"])
        return None if self.status == Status.ERROR else values

    def to_line(self) -> str:
        """A line of `kbqa batch`, with the judgement under `eval`."""
        published, expected = self.case.published, self.expected
        judgement = {
            "kind": self.case.kind,
            "gold_sparql": self.case.sparql,
            "gold_error": self.gold_error,
            "expected": None if expected is None else sorted(expected),
            "published": None if published is None else sorted(published),
            "f1": score(self.given, expected).f1 if expected else None,
            "published_f1": score(self.given, published).f1 if published else None,
            "miss": self.miss,
            "seconds": self.seconds,
        }
        return to_json({"id": self.case.id, **self.result, "eval": judgement})

    @classmethod
    def from_line(cls, case: Case, line: str) -> Self:
        result = json.loads(line)
        saved, _ = result.pop("eval"), result.pop("id")
        expected = None if saved["expected"] is None else frozenset(saved["expected"])
        miss = saved["miss"] and Miss(saved["miss"])
        return cls(case, result, expected, saved["gold_error"], miss, saved["seconds"])


def try_case(system: System, case: Case, *, runs_gold: bool = True) -> Trial:
    started = time.perf_counter()
    result, parse = system.ask(case)
    seconds = round(time.perf_counter() - started, 4)
    expected, gold_error = case.expected, None
    if runs_gold and case.sparql:
        try:
            expected = run_gold(system.reader.kb, case.sparql, case.published)
        except (KBError, UnreadableQuery) as error:
            gold_error = str(error)
    miss = find_miss(system.reader, case, result, parse, expected)
    return Trial(case, result.to_dict(), expected, gold_error, miss, seconds)
