"""The bounded, expiring, on-disk cache of remote services' good replies."""

import hashlib
import json
import logging
import shutil
import sqlite3
import uuid
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import diskcache

from kbqa.errors import KBError
from sememe_kb.downloads import cache_dir

_log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return cache_dir() / "replies-v1"


def clear_cache() -> None:
    try:
        shutil.rmtree(cache_folder())
    except FileNotFoundError:
        pass
    except OSError as error:
        raise KBError(f"can't clear {cache_folder()} ({error}); delete it by hand") from error


class _NoPickles(diskcache.Disk):  # type: ignore[misc]
    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        if mode == diskcache.core.MODE_PICKLE:  # We never write one, and loading it runs code.
            raise OSError("pickled value")
        return super().fetch(mode, filename, value, read)


class ReplyCache:
    """If the disk fails it, this says so once and carries on as a cache that is switched off."""

    def __init__(self, hours: float, megabytes: float) -> None:
        self._seconds = hours * 3600
        self._disk: diskcache.Cache | None = None
        if hours > 0:
            with self._giving_up_on_failure():
                cache_folder().mkdir(0o700, parents=True, exist_ok=True)  # It reveals questions.
                self._disk = diskcache.Cache(
                    cache_folder(), timeout=5, disk=_NoPickles, size_limit=int(megabytes * 1e6)
                )

    def get(self, key: Sequence[str]) -> Any:
        """The JSON value under the key, or None."""
        with self._giving_up_on_failure():
            if (disk := self._disk) is not None and (packed := disk.get(_digest(key))):
                return json.loads(zlib.decompress(packed))
        return None

    def put(self, key: Sequence[str], value: Any) -> None:
        with self._giving_up_on_failure():
            if (disk := self._disk) is not None:
                disk.set(_digest(key), zlib.compress(json.dumps(value).encode(), 1), self._seconds)

    def generation(self, kb_key: str) -> str:
        """A token that lasts as long as a reply does, for what is derived from replies."""
        key = ("generation", kb_key)
        token: str | None = self.get(key)
        if token is None:
            token = uuid.uuid4().hex
            self.put(key, token)
        return token

    @contextmanager
    def _giving_up_on_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, zlib.error, diskcache.Timeout) as error:
            self._disk = None
            _log.warning(
                "not caching: %s failed (%s); try `kbqa kb clear-cache`", cache_folder(), error
            )


def _digest(key: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(key).encode()).hexdigest()
