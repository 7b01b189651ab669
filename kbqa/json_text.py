"""JSON as kbqa prints it."""

import json
import re

# Terminals act on these, some readers end a line at them, and UTF-8 has no lone surrogates.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def to_json(value: object) -> str:
    """One line, with the letters of every script as they are."""
    text = json.dumps(value, ensure_ascii=False)
    return _UNSAFE.sub(lambda char: f"\\u{ord(char[0]):04x}", text)
