"""Putting other programs' words into our one-line errors."""

_LENGTH = 200


def quoted(text: str) -> str:
    """The start of the text, on one line and with nothing that a terminal would act on."""
    words = "".join(char if char.isprintable() else " " for char in text[: 20 * _LENGTH]).split()
    line = " ".join(words)
    return line if len(line) <= _LENGTH else line[: _LENGTH - 3] + "..."
