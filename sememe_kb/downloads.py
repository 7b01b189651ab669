"""Pinned, checksummed downloads, kept in the user's cache folder."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from sememe_kb.errors import SememeKBError

TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Download:
    """A public file. `path` is its place in the cache, and in a KBQA_DATA folder."""

    path: str
    url: str
    sha256: str


def cache_dir() -> Path:
    """The folder for everything that can be fetched or computed again: KBQA_CACHE, if set."""
    return Path(os.environ.get("KBQA_CACHE") or platformdirs.user_cache_dir("kbqa")).expanduser()


def fetch(download: Download) -> Path:
    """Return a verified copy: from the KBQA_DATA folder if it has one, else from the cache."""
    import pooch

    if folder := os.environ.get("KBQA_DATA"):
        local = Path(folder).expanduser() / download.path
        if local.is_file():
            if pooch.file_hash(str(local)) != download.sha256:
                raise SememeKBError(f"{local} has the wrong checksum. Replace it: {download.url}")
            return local

    target = cache_dir() / "downloads" / download.path
    try:
        pooch.retrieve(
            download.url,
            known_hash=f"sha256:{download.sha256}",
            fname=target.name,
            path=target.parent,
            downloader=pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS),
        )
    except (OSError, ValueError) as error:
        cause = "wrong checksum" if type(error) is ValueError else type(error).__name__
        raise SememeKBError(
            f"Could not download {download.url} ({cause}). Try again, or set KBQA_DATA to a "
            f"folder that holds it as {download.path}."
        ) from error
    return target
