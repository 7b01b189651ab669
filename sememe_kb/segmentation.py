"""Cutting a text into the KB's own words and terms."""

import re
from collections.abc import Callable

from sememe_kb.morphology import LONGEST_INFLECTED_TERM, UNSPACED_LANGUAGES

LONGEST_UNSPACED_TERM = 10
WORD = re.compile(r"[\w\u0300-\u036f]+(?:['’]s\b)?")
# One character of Chinese or Japanese, or a whole word of another script.
CHARACTER = re.compile(r"[^\W\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+|\w")
JOINER = re.compile(r"[\s'’-]*")


def cut(text: str, lang: str, is_known: Callable[[str], bool]) -> list[tuple[int, int]]:
    """The spans of the reading with the fewest terms, and then the fewest unknown ones."""
    unspaced = lang in UNSPACED_LANGUAGES
    longest = LONGEST_UNSPACED_TERM if unspaced else LONGEST_INFLECTED_TERM
    units = [match.span() for match in (CHARACTER if unspaced else WORD).finditer(text)]

    # best[n] is the cost of the first n units, and the unit that starts their last term. Ties
    # go to the longer last term: for Chinese, matching backwards errs less than forwards.
    best = [((0, 0), 0)]
    for last, (_, end) in enumerate(units):
        options = []
        for first in range(last, max(last - longest, -1), -1):
            if first < last and not JOINER.fullmatch(text, units[first][1], units[first + 1][0]):
                break
            known = is_known(text[units[first][0] : end])
            if known or first == last:
                terms, unknown = best[first][0]
                options.append(((terms + 1, unknown + (not known)), first))
        best.append(min(options))

    spans, count = [], len(units)
    while count:
        first = best[count][1]
        spans.append((units[first][0], units[count - 1][1]))
        count = first
    return spans[::-1]
