"""What hurried people do to a question: they drop small words, and miss keys."""

import re

from kbqa.training.synthetic.writer import Writer

_NAME = re.compile("(⟦[^⟧]*⟧)")
_SLIPS = (
    (0.05, re.compile(r"\b(the|a|an) ")),
    (0.04, re.compile(r"^(in|on|at|to|for) (?=which|what)| (in|on|at|of)$")),
    (0.02, re.compile(r"'(?=s\b)")),
)


def with_slips(w: Writer, text: str) -> str:
    """Leaves the marked names as they are."""
    parts = _NAME.split(text)
    for probability, dropped in _SLIPS:
        if w.chance(probability):
            parts[::2] = [dropped.sub("", part) for part in parts[::2]]
    if w.chance(0.02):
        place = w.rng.randrange(0, len(parts), 2)
        parts[place] = re.sub("[a-z]{5,}", lambda word: w.mistyped(word[0]), parts[place], count=1)
    return "".join(parts)
