"""Training examples from the public question sets."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain

from kbqa.datasets import readers
from kbqa.datasets.alignment import align
from kbqa.datasets.example import Example
from kbqa.datasets.frames import Frames
from kbqa.datasets.held_out import held_out_questions, question_key
from kbqa.datasets.names import english_names
from kbqa.datasets.readers import GoldQuestion
from kbqa.wikidata.kb import KnowledgeBase


def public_examples(kb: KnowledgeBase) -> list[Example]:
    """Every usable public training question. `kb` supplies the names of their items."""
    # The cleanest sets come first, so that their copy of a repeated question is the one kept.
    sets = (readers.wwq, readers.qald, readers.qawiki, readers.simplequestions, readers.lcquad)
    return examples_of(chain.from_iterable(read() for read in sets), kb, held_out_questions())


def examples_of(
    questions: Iterable[GoldQuestion], kb: KnowledgeBase, held_out: Set[str]
) -> list[Example]:
    """Those that can be aligned, once each, less the held-out ones and their paraphrases."""
    allowed = [
        gold
        for gold in questions
        if held_out.isdisjoint(map(question_key, (gold.question, *gold.paraphrases)))
    ]
    unique: dict[str, Example] = {}
    for example in _aligned(allowed, kb):
        unique.setdefault(question_key(example.question), example)
    return list(unique.values())


def _aligned(questions: Sequence[GoldQuestion], kb: KnowledgeBase) -> Iterator[Example]:
    names = english_names(kb, (item for gold in questions for item in gold.graph.items()))
    simple, nameless = [], []
    for gold in questions:
        is_simple = gold.source == "simplequestions"
        if is_simple and gold.graph.topic not in names:
            nameless.append(gold)
        elif spans := align(gold, names):
            example = Example(gold.question, gold.graph, gold.source, spans)
            if is_simple:
                simple.append(example)
            yield example
    # Only SimpleQuestions repeats its wordings often enough to tell a name by them.
    frames = Frames(simple)
    for gold in nameless:
        if gold.graph.topic and (span := frames.find(gold.question, gold.graph.chain)):
            yield Example(gold.question, gold.graph, gold.source, {gold.graph.topic: span})
