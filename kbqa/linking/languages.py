"""The languages that questions may be in, and how each writes numbers and negations."""

import re

LANGUAGES = ("en", "de", "es", "fr", "it", "ja", "nl", "pt", "ru", "zh")
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Kana and Han.
DECIMAL_COMMA = frozenset({"de", "es", "fr", "it", "nl", "pt", "ru"})
SPELLED_NUMBERS = frozenset({"en", "de", "es", "fr", "it", "nl", "pt"})  # Those text2num reads.

# Words after a numeral, by the power of ten that they stand for.
SCALES = {
    12: "trillion",
    9: "billion|bn|milliard(?:en|e|s)?|miliard[oi]|miljard|mil millones|bilh(?:ão|ões)"
    "|миллиард\\w*|млрд",
    8: "亿|億",
    7: "千万",
    6: "million(?:en|s)?|mio|mill[oó]n(?:es)?|milion[ei]|miljoen|milh(?:ão|ões)"
    "|миллион\\w*|млн|百万",
    4: "万",
    3: "thousand|tausend|mil|mille|mila|duizend|тысяч\\w*|тыс|千",
}

# Only a safety net: the ranker learns negation, but must never get away with dropping it.
_NEGATIONS = {
    "en": r"not|never|no|non|neither|nor|without|except|excluding|\w+n't",
    "de": r"nicht|nie|niemals|kein\w*|ohne|außer",
    "es": "no|nunca|sin|excepto|ni",
    "fr": "pas|jamais|sans|sauf|ni|aucune?",
    "it": "non|mai|senza|tranne|né",
    "nl": "niet|nooit|geen|zonder|behalve",
    "pt": "não|nunca|sem|exceto|nem",
    "ru": "не|никогда|нет|без|кроме|ни",
}
_UNSPACED_NEGATIONS = {"ja": "ない|なかった|ません|以外", "zh": "(?<!是)不|(?<!有)没|从未|除了"}


def negations(text: str, lang: str) -> list[tuple[int, int]]:
    """Where the lower-case text denies something, in characters."""
    pattern = _UNSPACED_NEGATIONS.get(lang) or rf"\b(?:{_NEGATIONS[lang]})\b"
    return [match.span() for match in re.finditer(pattern, text)]
