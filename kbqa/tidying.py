"""A question as it was typed, and the same without courtesy and typographic noise."""

import re
import unicodedata
from dataclasses import dataclass

from kbqa.errors import InputError, QuestionError
from query_graph.terms import LANGUAGE

MAX_CHARACTERS = 1000

_PLEASE = r"(?:please|pls|plz|kindly)"
_GAP = r"[ ,:!.]+"
_REQUEST = (
    rf"(?:(?:can|could|would|will) (?:you|u|someone|anyone) )?(?:{_PLEASE} )?"
    r"(?:tell (?:me|us)|let me know)(?! about)"
    r"|do(?:es)? (?:you|u|anyone) know|i(?: want|['’]d like| would like| need) to know|i wonder"
)
_ASKING = r"wh(?:o|om|ose|at|ats|en|ere|ich)|how|is|was|did|does|name|list|give|show"
_LEADING = re.compile(
    rf"(?:(?:hey|hi|hello|ok|okay|{_PLEASE}){_GAP})*"
    rf"(?:(?:{_REQUEST}){_GAP}(?:{_PLEASE}{_GAP})?(?=\w)|(?=(?:{_ASKING})\b))",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    r"(?:(?:[ ,?!.]+(?:please|pls|plz|thx)|[,?!.] ?(?:thanks|thank you))\b)+[ ?!.]*$", re.IGNORECASE
)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"  # Not the joiners, which some scripts need.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F) if chr(code).isalnum()}
_QUOTES = ('""', "“”", "''", "‘’")


@dataclass(frozen=True, slots=True)
class Tidied:
    typed: str
    text: str
    origins: tuple[tuple[int, int], ...]  # For each character of `text`, its span in `typed`.

    def typed_span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start][0], self.origins[end - 1][1]


def tidy(typed: str) -> Tidied:
    """Raises `QuestionError` if there is no question, or too much of one.

    >>> tidy("  pls tell me  who wrote Dracula, thanks!").text
    'who wrote Dracula'
    """
    if not isinstance(typed, str):
        raise QuestionError(f"the question is {type(typed).__name__}, not text; pass a string")
    if len(typed) > MAX_CHARACTERS:
        raise QuestionError(
            f"the question has {len(typed):,} characters; shorten it to {MAX_CHARACTERS:,}"
        )
    text, origins = _plain(typed)
    if not text:
        raise QuestionError('the question is empty; ask one, such as "Who wrote Hamlet?"')
    start, end = _core(text)
    return Tidied(typed, text[start:end], tuple(origins[start:end]))


def language_code(lang: str | None) -> str | None:
    """None leaves the language to be detected."""
    code = str(lang or "").strip().lower().replace("_", "-")
    if code in ("", "auto"):
        return None
    if not LANGUAGE.fullmatch(code):
        raise InputError(f"{lang!r:.40} is not a language code; use one such as en or de")
    return code


def _plain(typed: str) -> tuple[str, list[tuple[int, int]]]:
    """Single spaces between words, accents joined to their letters, and nothing invisible."""
    chars: list[str] = []
    origins: list[tuple[int, int]] = []
    visible = _COLOUR_CODE.sub(lambda code: _INVISIBLE[0] * len(code[0]), typed)
    for place, char in enumerate(visible.translate(_FULL_WIDTH)):
        if char in _INVISIBLE:
            continue
        if char.isspace() or unicodedata.category(char) in ("Cc", "Cs"):
            char = " "
        if chars and len(joined := unicodedata.normalize("NFC", chars[-1] + char)) == 1:
            chars[-1], origins[-1] = joined, (origins[-1][0], place + 1)
        elif char != " " or (chars and chars[-1] != " "):
            chars.append(char)
            origins.append((place, place + 1))
    return "".join(chars).rstrip(), origins


def _core(text: str) -> tuple[int, int]:
    """Where the question proper lies. Capitals mark a title: "Yes Please", "Tell Me Why"."""
    start, end = 0, len(text)
    if text[0] + text[-1] in _QUOTES and text[-2:-1] == "?":
        start, end = 1, end - 1
    if (lead := _LEADING.match(text, start, end)) and not _has_title_word(lead[0].split()[1:]):
        start = lead.end()
    tail = _TRAILING.search(text, start + 1, end)
    if tail and (tail[0][0] != " " or not _has_title_word(tail[0].split())):
        end = tail.start()
    return start, end


def _has_title_word(words: list[str]) -> bool:
    return any(word.istitle() and word != "I" for word in words)
