"""Writing a file so that readers see the old one or the new one, never a part."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sememe_kb.errors import SememeKBError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `target` if the block ends well."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as folder:
            draft = Path(folder, target.name)
            yield draft
            draft.replace(target)
    except OSError as error:
        raise SememeKBError(f"Could not write {target}: {error.strerror or error}.") from error


def unused(path: Path) -> Path:
    """Return `path`, unless writing there would replace something."""
    if os.path.lexists(path):
        raise SememeKBError(f"{path} already exists. Remove it, or name another place.")
    return path
