"""Answers each row of a question file, into a stream or into a file that can be resumed."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, field
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from kbqa.batch.formats import OutputFormat
from kbqa.batch.journal import Journal
from kbqa.batch.output_file import open_output
from kbqa.batch.processes import shared_map
from kbqa.batch.question_file import QuestionFile
from kbqa.batch.records import Record
from kbqa.batch.writers import MAX_XLSX_ROWS, Writer
from kbqa.errors import InputError, KBError, KBQAError
from kbqa.json_text import to_json
from kbqa.result import Result, Status
from kbqa.streams import ordered_map
from kbqa.wikidata.embedded import EmbeddedKB
from kbqa.wikidata.quoting import quoted

if TYPE_CHECKING:
    from kbqa.answerer import KBQA

MAX_FAILURES_IN_A_ROW = 20
_MAX_DEFAULT_PROCESSES = 4  # Each holds a model of its own.
_ROWS_PER_PROCESS = 150  # Fewer are done by the time that it has started.

_Row = tuple[int, Record]


@dataclass(slots=True)
class Summary:
    statuses: Counter[Status] = field(default_factory=Counter)
    resumed: int = 0  # Rows that an earlier run had done.
    failed: int = 0  # Rows that are sound, and may do better on another try.
    first_error: str | None = None


class _Done(NamedTuple):
    number: int
    record: Record
    result: Result
    has_failed: bool


@dataclass
class Batch:
    questions: QuestionFile
    format: OutputFormat
    load: Callable[[], "KBQA"]  # Called once the files are in order; pickled for workers.
    evidence: bool = False
    parallel: int | None = None  # Processes for a local KB, threads for a remote one.
    on_row: Callable[[], None] = lambda: None
    summary: Summary = field(default_factory=Summary)

    def to_stream(self, stream: IO[bytes]) -> None:
        writer = self._writer()
        answered = self._answer_all(enumerate(self.questions.records(), 1))
        writer.write((writer.line(done.record, done.result) for done in answered), stream)

    def to_file(self, path: Path, *, overwrite: bool = False) -> None:
        """Goes on from where the same run stopped, and tries its errors again."""
        writer = self._writer()
        with open_output(path, self.questions.path, overwrite) as output:
            output.start(self._identity())
            output.allow_replacing()
            journal, failures = output.journal, 0
            for number, record, result, has_failed in self._answer_all(self._pending(journal)):
                # Only first tries count, so that each run gets further than the last.
                failures = failures + (journal.status(number) is None) if has_failed else 0
                status = Status.ERROR if has_failed else result.status
                journal.put(number, status, writer.line(record, result))
                if failures == MAX_FAILURES_IN_A_ROW:
                    raise KBError(
                        f"stopped after {failures} failures in a row ({result.reason}); "
                        "run the same command to go on"
                    )
            output.publish(writer)
            output.is_finished = not self.summary.failed

    @cached_property
    def _kbqa(self) -> "KBQA":
        return self.load()

    def _writer(self) -> Writer:
        if self.format == OutputFormat.XLSX and self.questions.rows > MAX_XLSX_ROWS:
            raise InputError(f"a sheet holds {MAX_XLSX_ROWS:,} rows at most; write CSV instead")
        return Writer(self.format, self.questions, self.evidence)

    def _identity(self) -> str:
        """Whatever the output depends on."""
        answerer = (version("kbqa"), self._kbqa.kb, str(self._kbqa.model.resolve()))
        options = (*astuple(self.questions.options), self.format, self.evidence)
        return to_json([self.questions.digest, answerer, options])

    def _pending(self, journal: Journal) -> Iterator[_Row]:
        for number, record in enumerate(self.questions.records(), 1):
            if (status := journal.status(number)) in (None, Status.ERROR):
                yield number, record
            elif status:
                self.summary.statuses[status] += 1
                self.summary.resumed += 1
                self.on_row()

    def _answer_all(self, rows: Iterable[_Row]) -> Iterator[_Done]:
        kbqa = self._kbqa  # Now, so that a KB that can't be opened leaves no header behind.
        options = (self.questions.options.lang, self.evidence)
        answer = partial(_answer, kbqa, *options)
        if isinstance(kbqa.knowledge_base, EmbeddedKB):
            processes = self.parallel or _default_processes(self.questions.rows)
            answered = shared_map(answer, partial(_answerer, self.load, *options), rows, processes)
        else:  # Only threads share the limits on requests.
            answered = ordered_map(answer, rows, self.parallel or 1)
        return map(self._counted, answered)

    def _counted(self, done: _Done) -> _Done:
        summary = self.summary
        summary.statuses[done.result.status] += 1
        summary.failed += done.has_failed
        if not summary.first_error and (done.has_failed or done.result.status == Status.ERROR):
            summary.first_error = f"id {quoted(str(done.record.id))}: {done.result.reason}"
        self.on_row()
        return done


def _default_processes(rows: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_PROCESSES, 1 + rows // _ROWS_PER_PROCESS)


def _answerer(
    load: Callable[[], "KBQA"], lang: str | None, evidence: bool
) -> Callable[[_Row], _Done]:
    return partial(_answer, load(), lang, evidence)


def _answer(kbqa: "KBQA", lang: str | None, evidence: bool, row: _Row) -> _Done:
    number, record = row
    reason, has_failed = record.problem, False
    if not reason:
        try:
            result = kbqa.ask(record.question, record.lang or lang, evidence=evidence)
            lacks_evidence = evidence and bool(result.answers) and result.evidence is None
            return _Done(number, record, result, result.status == Status.ERROR or lacks_evidence)
        except KBQAError as error:
            reason = str(error)
        except Exception as error:  # A fault of ours must not cost the other rows.
            reason, has_failed = f"kbqa failed on this row: {quoted(repr(error))}", True
    result = Result(record.question, Status.ERROR, kbqa.kb, reason=reason)
    return _Done(number, record, result, has_failed)
