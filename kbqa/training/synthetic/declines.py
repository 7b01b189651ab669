"""Texts that a knowledge base can't answer, some of them with real names in them."""

import re
from string import ascii_lowercase

from kbqa.training.synthetic.phrase import Phrase
from kbqa.training.synthetic.writer import Writer


def _filler(w: Writer, slot: str) -> str:
    match slot:
        case "number":
            return str(w.rng.randint(2, w.pick([12, 100, 5000])))
        case "gibberish":
            return "".join(w.rng.choices(ascii_lowercase, k=w.rng.randint(3, 9)))
        case _:
            return w.name(w.favourite(w.facts.members(w.book.kinds[slot])[:300]))


def decline(w: Writer) -> Phrase:
    text = re.sub(r"\{(\w+)\}", lambda slot: _filler(w, slot[1]), w.vary(*w.book.declines))
    return Phrase(text, None)
