"""Looking up words, senses and sememes."""

import difflib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

import platformdirs

from sememe_kb.archive import Archive, Contents, by_sense
from sememe_kb.errors import SememeKBError
from sememe_kb.morphology import ANY_POS, base_candidates, word_key
from sememe_kb.segmentation import cut
from sememe_kb.senses import Origin, Sememe, Sense, Term

PACKAGED_KB = Path(__file__).parent / "data" / "sememes.zip"
LONGEST_WORD = 100
LONGEST_TEXT = 10_000
OFFSET_DIGITS = 8
WORDNET_ID = re.compile(r"(?:wn:)?(\d{1,8})-?([nvars])")


def grown_kb_path() -> Path:
    """Where `grow` writes by default: KBQA_SEMEMES, or the user's data folder."""
    named = os.environ.get("KBQA_SEMEMES")
    return (
        Path(named).expanduser() if named else platformdirs.user_data_path("kbqa") / "sememes.zip"
    )


class SememeKB:
    """The senses of words in many languages, and the sememes of those senses.

    >>> [sememe.name for sememe in SememeKB.open(PACKAGED_KB).senses("Who")[0].sememes]
    ['human|人', 'question|疑问']
    """

    def __init__(self, archive: Archive) -> None:
        self.path = archive.path
        self.languages = archive.languages
        self.sememe_names = tuple(archive.table("sememes"))
        self._archive = archive
        self._analyse = lru_cache(maxsize=1 << 16)(self._analyse_word)
        self._words = cache(lambda lang: by_sense(archive.words(lang)))
        self._names = cache(self._index_names)

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """Open `path`, else KBQA_SEMEMES, else the user's grown KB, else the packaged one."""
        if path is None:
            grown = grown_kb_path()
            path = grown if os.environ.get("KBQA_SEMEMES") or grown.exists() else PACKAGED_KB
        return cls(Archive(Path(path)))

    def __len__(self) -> int:
        return len(self._archive.table("senses"))

    def __iter__(self) -> Iterator[Sense]:
        return map(self._archive.sense, range(len(self)))

    @property
    def fingerprint(self) -> str:
        """Changes when the KB does, for caches of what was looked up in it."""
        status = self.path.stat()
        return f"{self.path.resolve()} {status.st_size} {status.st_mtime_ns}"

    @property
    def licences(self) -> str:
        """The licence notices of the wordnets that the words and glosses come from."""
        return self._archive.text("NOTICE.txt")

    def contents(self) -> Contents:
        """A copy of everything in the KB."""
        return self._archive.contents()

    def senses(self, word: str, lang: str = "en") -> tuple[Sense, ...]:
        """The senses of a word or term in any case or inflection, the most frequent first."""
        return self._analyse(word, lang)[0]

    def base_forms(self, word: str, lang: str = "en") -> tuple[str, ...]:
        """The lower-case dictionary forms of a word, the likeliest first; none if unknown."""
        return self._analyse(word, lang)[1]

    def segment(self, text: str, lang: str = "en") -> list[Term]:
        """Cut a text into words and multi-word terms, each with its senses."""
        self._language(lang)
        if len(text) > LONGEST_TEXT:
            raise SememeKBError(f"The text is over {LONGEST_TEXT:,} characters long. Split it.")
        spans = cut(text, lang, lambda term: bool(self.senses(term, lang)))
        return [Term(text[a:b], a, b, self.senses(text[a:b], lang)) for a, b in spans]

    def lookup(self, text: str, lang: str = "en") -> list[Term]:
        """The text as one term or synset id, or else its terms. Fails if none is known."""
        if senses := self.senses(text, lang):
            return [Term(text, 0, len(text), senses)]
        if WORDNET_ID.fullmatch(text) and len(text) > OFFSET_DIGITS:  # "1990s" is no id.
            return [Term(text, 0, len(text), (self.sense(text),))]
        terms = self.segment(text, lang)
        if not any(term.senses for term in terms):
            raise self._unknown_word(text, lang)
        return terms

    def sense(self, sense_id: str) -> Sense:
        """The sense with an id like "10193967-n" or "wn:10193967n"."""
        return self._archive.sense(self._row(sense_id))

    def gloss(self, sense_id: str) -> str:
        return self._archive.table("glosses")[self._row(sense_id)]

    def words(self, sense_id: str, lang: str = "en") -> tuple[str, ...]:
        """The words for a sense in one language, the commonest first."""
        return tuple(self._words(self._language(lang)).get(self.sense(sense_id).id, ()))

    def sememe_name(self, name: str) -> str:
        """The full name of a sememe, given in full or by its English or Chinese half."""
        names = self._names()
        matches = names.get(name) or names.get(name.casefold(), [])
        if len(matches) == 1:
            return matches[0]
        close = difflib.get_close_matches(name[:LONGEST_WORD].casefold(), names)
        hints = ", ".join(matches or dict.fromkeys(names[half][0] for half in close))
        problem = "is ambiguous" if matches else "is not a sememe"
        advice = f"Did you mean: {hints}?" if hints else "Names look like human|人, human or 人."
        raise SememeKBError(f"{name[:LONGEST_WORD]!r} {problem}. {advice}")

    def with_sememes(self, *names: str, lang: str | None = None) -> list[Sense]:
        """The senses that have all these sememes, those with least else to them first.

        With `lang`, only the senses that have a word in that language.
        """
        wanted = {self.sememe_name(name) for name in names}
        if not wanted:
            raise SememeKBError("Name at least one sememe.")
        senses = [self._archive.sense(row) for row in self._archive.rows_with(wanted)]
        if lang is not None:
            worded = self._words(self._language(lang))
            senses = [sense for sense in senses if sense.id in worded]
        ideal = Sense("", Origin.CORRECTED, tuple(map(Sememe, wanted)))
        return sorted(senses, key=ideal.similarity, reverse=True)

    def similarity(
        self, first: str, second: str, lang: str = "en", second_lang: str | None = None
    ) -> float:
        """The sememe overlap, from 0 to 1, of the two words' closest senses."""
        mine, others = self._known(first, lang), self._known(second, second_lang or lang)
        return max(sense.similarity(other) for sense in mine for other in others)

    def _known(self, word: str, lang: str) -> Sequence[Sense]:
        if senses := self.senses(word, lang):
            return senses
        raise self._unknown_word(word, lang)

    def _analyse_word(self, word: str, lang: str) -> tuple[tuple[Sense, ...], tuple[str, ...]]:
        archive, lang = self._archive, self._language(lang)
        if len(word) > LONGEST_WORD:
            return (), ()
        forms = [(word_key(word), ANY_POS), *base_candidates(word, lang, archive.irregular)]
        found = [
            (weight, row, spelling.lower())
            for key, parts_of_speech in dict.fromkeys(forms)
            for spelling, row, weight in archive.entries(lang, key)
            if archive.sense(row).id[-1] in parts_of_speech
        ]
        found.sort(key=lambda entry: -entry[0])
        rows = dict.fromkeys(row for _, row, _ in found)
        return tuple(map(archive.sense, rows)), tuple(dict.fromkeys(form for *_, form in found))

    def _language(self, lang: str) -> str:
        if lang not in self.languages:
            choices = ", ".join(self.languages)
            raise SememeKBError(f"The sememe KB has no language {lang!r}. Use one of: {choices}.")
        return lang

    def _row(self, sense_id: str) -> int:
        if match := WORDNET_ID.fullmatch(sense_id):
            sense_id = f"{match[1]:0>8}-{match[2].replace('s', 'a')}"
        row = None if "\t" in sense_id else self._archive.row_of("senses", sense_id)
        if row is None:
            raise SememeKBError(
                f"No synset has the id {sense_id[:LONGEST_WORD]!r}. "
                "Use a WordNet 3.0 offset and part of speech, like 10193967-n."
            )
        return row

    def _unknown_word(self, word: str, lang: str) -> SememeKBError:
        key = word_key(word[:LONGEST_WORD])
        others = [o for o in self.languages if o != lang and self._archive.entries(o, key)]
        advice = (
            f"It is a word in: {', '.join(others)}. Name the language."
            if others
            else "`kbqa sememes predict` suggests sememes for new words."
        )
        return SememeKBError(f"{word[:LONGEST_WORD]!r} is not in the sememe KB ({lang}). {advice}")

    def _index_names(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self.sememe_names:
            parts = [name, *name.split("|")]
            for part in dict.fromkeys([*parts, *map(str.casefold, parts)]):
                names[part].append(name)
        return names
