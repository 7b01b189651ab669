"""The rows that a run has done, kept so that it can go on after being killed."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from kbqa.errors import InputError
from kbqa.result import Status

FORMAT_VERSION = 1
_APPLICATION_ID = 0x4B425141  # "KBQA"
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE rows (number INTEGER PRIMARY KEY, status TEXT, line TEXT);
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""


class Journal:
    """An SQLite file, which one run at a time can hold. Each row is a transaction."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = sqlite3.connect(path, timeout=0, isolation_level=None)
        try:
            self._claim()
        except (sqlite3.Error, InputError) as error:
            self._db.close()
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise InputError(f"another run is writing {path}; wait for it to end") from None
            raise InputError(f"can't keep progress in {path} ({error}); move it away") from error

    def _claim(self) -> None:
        self._db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        if not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            self._db.executescript(_SCHEMA)
        stamp = self._db.execute("SELECT * FROM pragma_application_id, pragma_user_version")
        if stamp.fetchone() != (_APPLICATION_ID, FORMAT_VERSION):
            raise InputError("another program, or another version, wrote it")
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")

    def fact(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else None

    def set_fact(self, name: str, value: str) -> None:
        self._db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))

    def status(self, number: int) -> Status | None:
        row = self._db.execute("SELECT status FROM rows WHERE number = ?", (number,)).fetchone()
        return Status(row[0]) if row else None

    def put(self, number: int, status: Status, line: str) -> None:
        self._db.execute("REPLACE INTO rows VALUES (?, ?, ?)", (number, status.value, line))

    def lines(self) -> Iterator[str]:
        return (line for (line,) in self._db.execute("SELECT line FROM rows ORDER BY number"))

    def is_empty(self) -> bool:
        return not self._db.execute("SELECT 1 FROM rows").fetchone()

    def clear(self) -> None:
        self._db.executescript("BEGIN; DELETE FROM rows; DELETE FROM facts; COMMIT")

    def close(self, *, keep: bool) -> None:
        self._db.close()
        if not keep:
            self.path.unlink(missing_ok=True)
