"""When two spellings count as the same name."""

import unicodedata

# Letters that Unicode doesn't decompose into a base letter and an accent.
_PLAIN_LETTERS = {
    "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i", "ħ": "h",
}  # fmt: skip
# These join what they stand between: "U.S." is "US" and "O'Neil" is "ONeil".
_JOINERS = ".'’‘`ʻʼʿʾ"
# Hebrew and Arabic vowel points, which most writing leaves out, are accents here too.
_ACCENT_RANGES = ((0x0300, 0x036F), (0x0591, 0x05C7), (0x064B, 0x0652))


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        is_accent = category == "Mn" and any(low <= code <= high for low, high in _ACCENT_RANGES)
        if is_accent or category == "Cf" or char in _JOINERS:
            folded = ""
        elif char == "&":
            folded = " and "
        elif category[0] in "LMN" or char in "+#":  # C, C++ and C# are three languages.
            folded = _PLAIN_LETTERS.get(char, char)
        else:
            folded = " "
        self[code] = folded
        return folded


_FOLDING = _Folding()


def normalise(text: str) -> str:
    """The name's words without case, accents, punctuation or a leading "the".

    >>> normalise("The Brontë Sisters!"), normalise("U.S.A."), normalise("Jay-Z")
    ('bronte sisters', 'usa', 'jay z')
    """
    words = unicodedata.normalize("NFKD", text).casefold().translate(_FOLDING).split()
    while len(words) > 1 and words[0] == "the":
        del words[0]
    return unicodedata.normalize("NFC", " ".join(words))
