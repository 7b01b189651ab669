"""Item names that finish what is being typed."""

import re
from typing import NamedTuple

from kbqa.tidying import MAX_CHARACTERS
from kbqa.wikidata.kb import KnowledgeBase

_MAX_WORDS = 3  # Each is a search, and Wikidata rations those.
_MIN_LETTERS = 2
_LIMIT = 8


class Suggestion(NamedTuple):
    name: str
    replaces: int  # How many of the last characters typed.


def suggest(kb: KnowledgeBase, typed: str, lang: str) -> list[Suggestion]:
    """Names that begin with the last words. Those that take in more of them come first."""
    typed = typed[-MAX_CHARACTERS:]
    starts = [word.start() for word in re.finditer(r"\w\S*", typed)][-_MAX_WORDS:]
    found: dict[str, Suggestion] = {}
    with kb.deadline():
        for start in (typed[place:] for place in starts):
            if len(start) >= _MIN_LETTERS and len(found) < _LIMIT:
                for hit in kb.complete(start, lang, _LIMIT):
                    found.setdefault(hit.id, Suggestion(hit.matched, len(start)))
    return list(dict.fromkeys(found.values()))[:_LIMIT]
