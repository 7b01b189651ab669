"""The user's own corrections: each line has a synset id, then all the sememes it should have."""

import re
from pathlib import Path

from sememe_kb.errors import SememeKBError
from sememe_kb.kb import SememeKB

# No id or sememe name holds a space, comma, semicolon or quote, so CSV and TSV read alike.
FIELD = re.compile(r"""[^\s,;"']+""")
HEADINGS = {"synset", "id"}


def read_corrections(path: Path, kb: SememeKB) -> dict[str, tuple[str, ...]]:
    """Synset ids to full sememe names. Any line that the KB can't make sense of is an error."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise SememeKBError(f"Could not read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SememeKBError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error

    corrections: dict[str, tuple[str, ...]] = {}
    for number, line in enumerate(lines, start=1):
        fields = FIELD.findall(line.partition("#")[0])
        if not fields or (not corrections and fields[0].lower() in HEADINGS):
            continue
        try:
            synset = kb.sense(fields[0]).id
            names = tuple(dict.fromkeys(map(kb.sememe_name, fields[1:])))
            if not names:
                raise SememeKBError(f"{synset} has no sememes. List them after the id.")
            if corrections.setdefault(synset, names) != names:
                raise SememeKBError(f"{synset} is corrected twice. Put its sememes on one line.")
        except SememeKBError as error:
            raise SememeKBError(f"{path}, line {number}: {error}") from None
    return corrections
