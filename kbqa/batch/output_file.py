"""An output file that appears whole or not at all, and replaces nothing unasked."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kbqa.batch.journal import Journal
from kbqa.batch.writers import Writer
from kbqa.errors import InputError


class OutputFile:
    def __init__(self, path: Path, journal: Journal, overwrite: bool) -> None:
        self.journal = journal
        self.is_finished = False
        self._path = path
        self._overwrite = overwrite

    def start(self, run: str) -> None:
        """Take up the journal, if it is that of the same `run`."""
        if self.journal.fact("run") != run:
            if not (self._overwrite or self.journal.is_empty()):
                raise InputError(
                    f"{self.journal.path} holds an unfinished run with another input or other "
                    "options; repeat that command, or pass --overwrite to drop it"
                )
            self.journal.clear()
            self.journal.set_fact("run", run)

    def check(self) -> None:
        """Only what this run wrote, and nobody has edited since, may be replaced unasked."""
        if self._overwrite or not self._path.exists():
            return
        if _digest(self._path) not in map(self.journal.fact, ("replaced", "written")):
            raise InputError(f"{self._path} exists; name another file, or pass --overwrite")

    def allow_replacing(self) -> None:
        """Remember an --overwrite, so that resuming needs none."""
        if self._path.exists():
            self.journal.set_fact("replaced", _digest(self._path))

    def publish(self, writer: Writer) -> None:
        draft = _draft(self._path)
        try:
            with draft.open("wb") as file:
                if self._path.exists():
                    shutil.copymode(self._path, draft)
                writer.write(self.journal.lines(), file)
                file.flush()
                os.fsync(file.fileno())
            self.check()
            self.allow_replacing()  # Whichever of the two a kill leaves, it is ours.
            self.journal.set_fact("written", _digest(draft))
            draft.replace(self._path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def open_output(path: Path, source: Path | None, overwrite: bool) -> Iterator[OutputFile]:
    """`source` is the input; None is standard input."""
    try:
        path = Path(os.path.realpath(path)) if path.is_symlink() else path
        progress = path.with_name(f"{path.name}.progress")
        read = source.stat() if source else os.fstat(0)
        for written in (path, progress, _draft(path)):
            if written.exists() and os.path.samestat(written.stat(), read):
                raise InputError(f"{written} is the input; name another file for the output")
        if not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise InputError(f"can't write {path}; name a file in a folder that exists")
        output = OutputFile(path, Journal(progress), overwrite)
        try:
            output.check()
            yield output
        finally:
            output.journal.close(keep=not (output.is_finished or output.journal.is_empty()))
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"can't write {path} ({cause}); check its permissions and the free space"
        ) from error


def _draft(path: Path) -> Path:
    return path.with_name(f"{path.name}.progress-draft")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
