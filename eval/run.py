"""A run over a question set, which keeps its progress and its results in a folder."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple
from pathlib import Path

from eval.benchmarks import QuestionSet
from eval.qald_json import to_qald
from eval.report import Report, summarise
from eval.system import System
from eval.trial import Trial, try_case
from kbqa.batch.journal import Journal
from kbqa.batch.run import MAX_FAILURES_IN_A_ROW
from kbqa.errors import InputError, KBError
from kbqa.json_text import to_json
from kbqa.result import Status
from sememe_kb.atomic import replacing

RESULTS, QALD, REPORT = "results.jsonl", "answers.qald.json", "report.json"
_JOURNAL = "progress.sqlite"
_DEFAULT_PARENT = Path("kbqa-eval")


class Run:
    """The same questions put to the same system are the same run, and have the same `id`.

    Without `runs_gold`, the answers on this KB are those that the cases bring.
    """

    def __init__(
        self,
        questions: QuestionSet,
        system: System,
        folder: Path | None = None,
        *,
        runs_gold: bool = True,
    ) -> None:
        self.questions, self.system, self._runs_gold = questions, system, runs_gold
        parts = [system.identity, runs_gold, questions.convention, *map(astuple, questions.cases)]
        self.id = hashlib.sha256(json.dumps(parts, default=sorted).encode()).hexdigest()[:8]
        self.folder = folder or _DEFAULT_PARENT / f"{questions.name}-{self.id}"
        self.resumed = 0

    def complete(
        self, *, overwrite: bool = False, on_step: Callable[[], None] = lambda: None
    ) -> Report:
        """Goes on from where this run stopped, and asks again what failed."""
        with self._journal(overwrite) as journal:
            self._ask_pending(journal, on_step)
            saved = zip(self.questions.cases, journal.lines(), strict=True)
            trials = [Trial.from_line(case, line) for case, line in saved]
            report = summarise(self.id, self.questions, self.system.identity, trials)
            self._write(RESULTS, "\n".join(trial.to_line() for trial in trials))
            self._write(QALD, to_json(to_qald(self.questions.name, trials)))
            self._write(REPORT, json.dumps(asdict(report), indent=2))
            if not report.statuses[Status.ERROR]:
                journal.clear()
        return report

    def _ask_pending(self, journal: Journal, on_step: Callable[[], None]) -> None:
        failures = 0
        for number, case in enumerate(self.questions.cases):
            if (earlier := journal.status(number)) in (None, Status.ERROR):
                trial = try_case(self.system, case, runs_gold=self._runs_gold)
                journal.put(number, trial.status, trial.to_line())
                # Only first tries count, so that each run gets further than the last.
                failures = failures + (earlier is None) if trial.status == Status.ERROR else 0
                if failures == MAX_FAILURES_IN_A_ROW:
                    raise KBError(
                        f"stopped after {failures} failures in a row ({trial.result['reason']}); "
                        "run the same command to go on"
                    )
            else:
                self.resumed += 1
            on_step()

    @contextmanager
    def _journal(self, overwrite: bool) -> Iterator[Journal]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            journal = Journal(self.folder / _JOURNAL)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(
                f"can't write in {self.folder} ({cause}); name another with -o"
            ) from error
        try:
            if not overwrite and self._holds_another_run(journal):
                raise InputError(
                    f"{self.folder} holds another run's results; "
                    "name another folder, or pass --overwrite"
                )
            if overwrite or journal.is_empty():
                journal.clear()
                journal.set_fact("run", self.id)
            yield journal
        except sqlite3.Error as error:
            raise InputError(
                f"can't keep progress in {self.folder} ({error}); free some space"
            ) from error
        finally:
            journal.close(keep=not journal.is_empty())

    def _holds_another_run(self, journal: Journal) -> bool:
        if not journal.is_empty():
            return journal.fact("run") != self.id
        if not any((self.folder / name).exists() for name in (RESULTS, QALD, REPORT)):
            return False
        try:
            return bool(json.loads((self.folder / REPORT).read_bytes())["run"] != self.id)
        except (OSError, ValueError, KeyError, TypeError):
            return True

    def _write(self, name: str, text: str) -> None:
        with replacing(self.folder / name) as draft:
            draft.write_text(text + "\n", encoding="utf-8")
