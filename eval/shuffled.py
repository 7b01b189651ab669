"""A control for the sememe channel: the same sememes, on the wrong words."""

import random
from functools import cache

from sememe_kb import SememeKB
from sememe_kb.archive import Archive
from sememe_kb.senses import Sense


class ShuffledLexicon(SememeKB):
    """Gives each word the senses of another word of its language, by a seeded permutation.

    A word's inflections still agree with it, unknown words stay unknown, and base forms, which
    linking uses, are untouched.
    """

    def __init__(self, original: SememeKB, seed: int) -> None:
        super().__init__(Archive(original.path))
        self._seed = seed
        self._partners = cache(self._draw_partners)

    @property
    def fingerprint(self) -> str:
        return f"{super().fingerprint} shuffled {self._seed}"

    def senses(self, word: str, lang: str = "en") -> tuple[Sense, ...]:
        forms = self.base_forms(word, lang)
        return super().senses(self._partners(lang)[forms[0]], lang) if forms else ()

    def _draw_partners(self, lang: str) -> dict[str, str]:
        words = sorted({word.spelling.lower() for word in self._archive.words(lang)})
        return dict(zip(words, random.Random(self._seed).sample(words, len(words)), strict=True))
