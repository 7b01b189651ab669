"""How a label may spell what people type in lower case and without stops."""

import re

_SMALL_WORDS = frozenset({
    "a", "an", "and", "at", "by", "da", "de", "del", "der", "des", "di", "du", "for", "from", "in",
    "la", "le", "of", "on", "or", "the", "to", "van", "von", "with", "y",
})  # fmt: skip
_SHORT = 3  # A word this long may be an abbreviation or a numeral: "FC", "DC", "III".
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_CLIPPED = re.compile(r"(?i)(?<![\w.'’-])(st|mt|dr|mrs?|jr|sr)(?= |$)")
# A lone letter that is no word, or a first word of consonants, with more of the name after it.
_INITIALS = re.compile(r"(?i)(?:(?<!\S)[b-hj-xz]|^[b-df-hj-np-tv-xz]{2,3})(?= )")
_SECOND_CAPITAL = re.compile(r"\b(Mac|Le|La|De|Di|Du)([a-z])(?=[a-z]{2})")


def without_article(name: str) -> str:
    return re.sub(r"(?i)^the ", "", name)


def with_stops(name: str) -> str:
    """The name with stops after its initials and clipped words.

    >>> with_stops("jrr tolkien"), with_stops("port st lucie")
    ('j. r. r. tolkien', 'port st. lucie')
    """
    stopped = _CLIPPED.sub(r"\1.", name)
    return _INITIALS.sub(lambda initials: " ".join(f"{x}." for x in initials[0]), stopped)


def capitalisations(name: str) -> list[str]:
    """The likely labels for a name, for a look-up that is not even blind to case."""
    typed = name.replace("’", "'")
    bare = without_article(typed)
    lower = bare.lower()
    title = _title(lower)
    forms = [name, typed, bare, lower, bare.upper(), lower[:1].upper() + lower[1:], title]
    forms += [_title(lower, small_words=frozenset()), _title(with_stops(lower))]
    forms += [f"The {title}", f"the {title}", title.replace(" ", "-")]
    forms.append(_SECOND_CAPITAL.sub(lambda word: word[1] + word[2].upper(), title))  # LeBron
    words = title.split()
    for kept in range(max(1, len(words) - 2), len(words)):  # United States presidential election
        forms.append(" ".join([*words[:kept], *map(str.lower, words[kept:])]))
    if len(words) > 1 and len(words[0]) <= _SHORT:
        forms.append(" ".join([words[0].upper(), *words[1:]]))
        forms.append(" ".join([words[0].upper(), *map(str.lower, words[1:])]))  # US state
    if len(words) > 1 and len(words[-1]) <= _SHORT + 1:
        forms.append(" ".join([*words[:-1], words[-1].upper()]))
    return list(dict.fromkeys(forms))


def _title(lower: str, small_words: frozenset[str] = _SMALL_WORDS) -> str:
    def capitalised(match: re.Match[str]) -> str:
        word = match[0]
        if match.start() and word in small_words:
            return word
        prefix = word[:2] if word.startswith(("mc", "o'", "d'")) else ""  # McCartney, O'Neill
        return prefix.capitalize() + word[len(prefix) :].capitalize()

    return _WORD.sub(capitalised, lower)
