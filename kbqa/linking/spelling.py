"""Mends slips in a question's ordinary words. Names are left to the KB's search."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kbqa.linking.question import Question, overlap
from kbqa.linking.tagger import Tags
from sememe_kb import SememeKB

MIN_LETTERS = 4


def corrected(
    question: Question, tags: Tags, common_words: Sequence[str], lexicon: SememeKB
) -> tuple[str, ...]:
    """The words, with each that is unknown and one slip away from a common one replaced by it."""
    names = [name.span for name, odds in tags.names.items() if odds > 0 and not name.is_class]

    def correct(place: int, word: str) -> str:
        if len(word) < MIN_LETTERS or not word.isalpha() or lexicon.senses(word):
            return word
        is_name = place > 0 and question.as_typed((place, place + 1)).istitle()
        if is_name or any(overlap((place, place + 1), span) for span in names):
            return word
        nearest = process.extractOne(word, common_words, scorer=OSA.distance, score_cutoff=1)
        return nearest[0] if nearest else word

    return tuple(correct(*each) for each in enumerate(question.words))
