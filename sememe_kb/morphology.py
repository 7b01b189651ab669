"""From a word as it is written to the dictionary forms that it may stand for."""

import unicodedata
from collections.abc import Callable, Iterator
from functools import cache

from sememe_kb.downloads import cache_dir

ANY_POS = "nvarx"
UNSPACED_LANGUAGES = frozenset({"zh", "ja"})
LEMMATISED_LANGUAGES = frozenset({"de", "es", "fr", "it", "nl", "pt", "ru"})
LONGEST_INFLECTED_TERM = 5

# Stress marks and the dots of ё are optional in Russian.
FOLDED = str.maketrans({"_": " ", "-": " ", "‐": " ", "’": "'", "\u0301": None, "ё": "е"})

# WordNet's rules of detachment (`man 7 morphy`), as "ending>replacement".
ENGLISH_RULES = {
    "n": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
}
# Past, -te, polite and negative forms, for each conjugation class.
JAPANESE_RULES = {
    "v": "った>う った>つ った>る んだ>む んだ>ぶ んだ>ぬ いた>く いだ>ぐ "
    "した>す した>する した> た>る "
    "って>う って>つ って>る んで>む んで>ぶ んで>ぬ いて>く いで>ぐ して>す して>する して> て>る "
    "された> する> れた>る "
    + " ".join(
        f"{stem}{ending}>{base}"
        for ending in ("ます", "ました", "ません")
        for stem, base in [
            *zip("いきぎしちにびみり", "うくぐすつぬぶむる", strict=True),
            ("", "る"),
        ]
    )
    + " しました> します> わない>う かない>く さない>す たない>つ まない>む らない>る ない>る",
    "a": "かった>い くない>い くて>い く>い",
}
RULES = {
    lang: [(*rule.split(">"), pos) for pos, text in rules.items() for rule in text.split()]
    for lang, rules in {"en": ENGLISH_RULES, "ja": JAPANESE_RULES}.items()
}

Candidates = Iterator[tuple[str, str]]
Irregular = Callable[[str], list[tuple[str, str]]]


def word_key(word: str) -> str:
    """The form under which a word is filed: case, width and hyphens make no difference."""
    return " ".join(unicodedata.normalize("NFKC", word).casefold().translate(FOLDED).split())


def base_candidates(word: str, lang: str, irregular: Irregular) -> Candidates:
    """Keys that `word` may be an inflection of, each with the parts of speech it could have.

    Any one word of a term may be inflected ("heads of state"), or all ("premiers ministres").
    """
    words = word.replace("-", " ").replace("_", " ").split()
    if len(words) > LONGEST_INFLECTED_TERM:
        return
    keys = [word_key(part) for part in words]
    bases = [list(_bases(part, lang, irregular)) for part in words]
    for index, options in enumerate(bases):
        for base, pos in options:
            yield " ".join([*keys[:index], base, *keys[index + 1 :]]), pos
    if len(words) > 1 and lang in LEMMATISED_LANGUAGES:
        yield " ".join(options[0][0] for options in bases), ANY_POS


def _bases(word: str, lang: str, irregular: Irregular) -> Candidates:
    if lang in LEMMATISED_LANGUAGES:
        # The lemmatiser fails on the lone surrogates that undecodable bytes become.
        yield word_key(_lemmatiser()(word, lang) if word.isprintable() else word), ANY_POS
        return
    key = word_key(word)
    listed = irregular(key) if lang == "en" else []
    yield from listed
    if lang == "en" and key.endswith(("'s", "s'")):
        yield key.removesuffix("s").removesuffix("'"), "n"
    for ending, replacement, pos in RULES.get(lang, ()):
        if key.endswith(ending) and key != ending and all(pos != known for _, known in listed):
            base = key.removesuffix(ending) + replacement
            # "was" is no plural of WA, nor "boss" of Bos.
            if pos != "n" or (len(base) > 2 and not key.endswith("ss")):
                yield base, pos


@cache
def _lemmatiser() -> Callable[[str, str], str]:
    """Simplemma, with each language's dictionary cached as a trie, which loads at once."""
    import simplemma
    from simplemma.strategies import DefaultStrategy, TrieDictionaryFactory

    tries = TrieDictionaryFactory(disk_cache_dir=f"{cache_dir()}/simplemma-{simplemma.__version__}")
    strategy = DefaultStrategy(dictionary_factory=tries)
    return simplemma.Lemmatizer(lemmatization_strategy=strategy).lemmatize
