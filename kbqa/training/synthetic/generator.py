"""Draws each family of questions in its share, and gives them a typist's finish."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from random import Random

from kbqa.datasets.example import Example
from kbqa.training.synthetic import chains, choices, groups
from kbqa.training.synthetic.declines import decline
from kbqa.training.synthetic.facts import Facts
from kbqa.training.synthetic.lists import counting, listing
from kbqa.training.synthetic.orders import most_of, superlative
from kbqa.training.synthetic.phrase import Phrase, Unfit, to_example
from kbqa.training.synthetic.phrasebook import load_phrasebook
from kbqa.training.synthetic.plain import plain
from kbqa.training.synthetic.slips import with_slips
from kbqa.training.synthetic.statements import statement_question
from kbqa.training.synthetic.writer import Writer
from kbqa.wikidata.kb import KnowledgeBase

Family = Callable[[Writer], Phrase]

_PATIENCE = 500  # Failed draws in a row, after which the KB has no more of a family to give.
_MAX_WORDS = 24
_WHAT_IS = re.compile(r"(what|who|where|how \w+) (is|was) ((?:the [\w ]+ )?⟦[^⟧]+⟧(?:'s \w+)?)")
_QUESTION = re.compile(
    r"\b(what|which|whom?|whose|when|where|how|why)\b"
    r"|^(is|was|are|were|do|does|did|can|could|will|should) "
)


def _any_group(w: Writer) -> groups.Group:
    makers = [groups.dated, groups.compared, groups.negated, groups.whole_class]
    if w.chance(0.7):
        return groups.linked(w, w.pick([1, 1, 1, 2]))
    return w.rng.choices(makers, [5, 4, 1, 2])[0](w)


# Relative to each other.
SHARES: dict[Family, float] = {
    chains.forward: 23,
    chains.backward: 3.5,
    plain: 11,
    chains.composed: 12,
    chains.two_steps: 2.5,
    chains.of_either: 1.2,
    lambda w: listing(w, groups.either(w)): 0.6,
    lambda w: listing(w, groups.made_then(w)): 1.2,
    statement_question: 13,
    lambda w: listing(w, groups.linked(w, 1)): 4.5,
    lambda w: listing(w, groups.linked(w, w.pick([2] * 8 + [3]))): 3.5,
    lambda w: listing(w, groups.some_of_belonging(w)): 1.3,
    lambda w: listing(w, groups.negated(w)): 1.8,
    lambda w: listing(w, groups.dated(w)): 3,
    lambda w: listing(w, groups.compared(w)): 3,
    lambda w: listing(w, groups.whole_class(w)): 0.3,
    lambda w: counting(w, _any_group(w)): 3,
    chains.count_of_values: 1,
    superlative: 7.7,
    most_of: 0.8,
    choices.fact_check: 4,
    choices.existence_check: 0.7,
    choices.date_check: 0.7,
    choices.class_check: 0.8,
    choices.comparison_check: 1.8,
    choices.contest: 2.2,
    choices.selection: 0.3,
    choices.alternatives: 0.5,
    decline: 4,
}


def synthetic_examples(kb: KnowledgeBase, count: int, seed: int) -> list[Example]:
    """`count` distinct questions, or fewer if the KB is too small. The seed decides which."""
    w = Writer(load_phrasebook(), Facts(kb), Random(seed))
    shares = dict(SHARES)
    examples: dict[str, Example] = {}
    # Texts to decline need no facts, and must not make up for a KB's lack of them.
    while len(examples) < count and shares.keys() - {decline}:
        family = w.rng.choices(list(shares), list(shares.values()))[0]
        if not _add(w, family, examples):
            del shares[family]
    return list(examples.values())


def _add(w: Writer, family: Family, examples: dict[str, Example]) -> bool:
    for _ in range(_PATIENCE):
        with suppress(Unfit):
            example = _typed(w, family(w))
            key = example.question.lower().rstrip("?.")
            if key not in examples and len(key.split()) <= _MAX_WORDS:
                examples[key] = example
                return True
    return False


def _typed(w: Writer, phrase: Phrase) -> Example:
    """With the manners, contractions and punctuation of one who types it."""
    text = " ".join(phrase.text.split()).replace(" ,", ",").replace(" 's", "'s")
    is_question = bool(_QUESTION.search(re.sub("⟦.*?⟧|(?<=⟧ )(who|which|when)", "", text)[:40]))
    if (simple := _WHAT_IS.fullmatch(text)) and w.chance(0.07):
        text = w.frame("embedding", question=simple.expand(r"\1 \3 \2"))
    elif is_question and phrase.graph and w.chance(0.05):
        text = w.frame("polite", question=text)
    elif w.chance(0.15):
        text = re.sub("^(what|who|where|when) is ", r"\1's ", text)
    text = with_slips(w, text)
    if w.chance(0.75) and text[-1] not in ".!?":
        text += "?" if is_question else w.pick([".", ""])
    example = to_example(replace(phrase, text=text))
    first = example.question[0]
    if first.isascii() and w.chance(0.8):
        return replace(example, question=first.upper() + example.question[1:])
    return example
