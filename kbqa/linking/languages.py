"""The languages that questions may be in, and how each writes numbers and negations."""

import re
from collections.abc import Iterable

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

# The encoder blurs related languages on purpose, so their small words must tell them apart.
_FUNCTION_WORDS = {
    "en": "what which who when where how many the of is was are did does in a and do me as",
    "de": "was welche welcher welches welchem wer wann wo wie viele der die das den von ist war "
    "sind wurde hat in und mit alle",
    "es": "¿ qué que cuál cuáles quién cuándo dónde cuántos cuántas cómo el la los las de del es "
    "fue son en y tiene con",
    "fr": "quel quelle quels quelles qui quand où combien le la les de du des est était sont a en "
    "dans et avec",
    "it": "che qual quale quali chi quando dove quanti quante il la i gli le di del della è era "
    "sono ha in e con",
    "nl": "wat welke welk wie wanneer waar hoe hoeveel de het een van is was zijn werd heeft in en "
    "met alle",
    "pt": "que qual quais quem quando onde quantos quantas o a os as de do da dos é foi são tem em "
    "e com",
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


def function_word_votes(words: Iterable[str]) -> list[int]:
    """For each of `LANGUAGES`, how many of the words are its own."""
    distinct = set(words)
    return [len(distinct.intersection(_FUNCTION_WORDS.get(lang, "").split())) for lang in LANGUAGES]


def negations(text: str, lang: str) -> list[tuple[int, int]]:
    """Where the lower-case text denies something, in characters."""
    pattern = _UNSPACED_NEGATIONS.get(lang) or rf"\b(?:{_NEGATIONS[lang]})\b"
    return [match.span() for match in re.finditer(pattern, text)]
