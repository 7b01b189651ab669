"""The questions that are timed. They come from public sets, and none is trained on."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import TypeVar

from eval.cases import Case
from eval.gold import UnreadableQuery, run_gold
from kbqa.datasets import files
from kbqa.errors import KBError
from kbqa.wikidata.kb import KnowledgeBase
from sememe_kb.downloads import Download

T = TypeVar("T")

LCQUAD_TEST = Download(
    "questions/raw/lcquad2/lcquad2_test_original.json",
    "https://raw.githubusercontent.com/semantic-systems/KGQA-datasets-generalization/"
    "0bd3c962d34b079b52b4cb80e283cec3ed7a7210/"
    "output_dir/lcquad2/orig_split/lcquad2_test_original.json",
    "0c08c078e711df30601a8d874ce6f7d9a429cef68aa1ea80f1d2acd0fd743a31",
)
# The sample KB has the answers, so these can be timed on it and on a large store alike.
ON_THE_SAMPLE = (
    "What is the capital of Australia?",
    "Who wrote Pride and Prejudice?",
    "Who directed Jaws?",
    "When was Abraham Lincoln born?",
    "Where was Barack Obama born?",
    "What currency does Japan use?",
    "What is the population of Brazil?",
    "Who was US president in 1971?",
    "Who is the wife of Bill Clinton?",
    "Which continent is Kenya in?",
    "Which books did Jane Austen write?",
    "How many films did Steven Spielberg direct?",
    "What is the largest country in Africa?",
    "Is Paris the capital of France?",
    "Who discovered Uranus?",
)
_UNFINISHED = re.compile(r"[{}<>\[\]|_]")
_SCANS_LABELS = re.compile(r"rdfs:label")  # Such a gold query reads a whole class.


def question_sets() -> dict[str, list[Case]]:
    """Each in a fixed, shuffled order."""
    sets = {
        "SimpleQuestions": list(_simplequestions()),  # Short, about obscure items.
        "LC-QuAD": list(_lcquad()),  # Long, with constraints.
        "RuBQ": [  # Quiz questions, about well-known items and hubs.
            Case("", row["question_eng"], sparql=row["query"])
            for row in files.read_json(files.RUBQ_DEV)
        ],
        "Mintaka": [Case("", row["question"]) for row in files.read_json(files.MINTAKA_DEV)],
    }
    for cases in sets.values():
        random.Random(0).shuffle(cases)
    return sets


def answerable(cases: Sequence[Case], kb: KnowledgeBase, count: int) -> list[Case]:
    """The first whose gold query has a result other than "no", so that the floor does some work."""

    def has_result(case: Case) -> bool:
        with suppress(KBError, UnreadableQuery):
            return run_gold(kb, case.sparql or "") not in (set(), {"false"})
        return False

    usable = (case for case in cases if case.sparql and not _SCANS_LABELS.search(case.sparql))
    return list(islice(filter(has_result, usable), count))


def in_turns(*sets: Sequence[T]) -> Iterator[T]:
    return filter(None, chain.from_iterable(zip_longest(*sets)))


def distinct(count: int) -> list[str]:
    """Up to 10,000, any number is a random draw from the same 10,000."""
    texts = dict.fromkeys(case.question for case in in_turns(*question_sets().values()))
    pool = list(texts)[: max(count, 10_000)]
    return random.Random(0).sample(pool, min(count, len(pool)))


def _simplequestions() -> Iterator[Case]:
    for line in files.read_lines(files.SIMPLEQUESTIONS_VALID):
        topic, predicate, _, question = line.split("\t")
        path = f"{'^' * predicate.startswith('R')}wdt:P{predicate[1:]}"
        yield Case("", question, sparql=f"SELECT DISTINCT ?x {{ wd:{topic} {path} ?x }}")


def _lcquad() -> Iterator[Case]:
    for row in files.read_json(LCQUAD_TEST)["questions"]:
        text = row["question"][0]["string"] or ""
        if 3 <= len(text.split()) <= 40 and not _UNFINISHED.search(text):
            yield Case("", " ".join(text.split()), sparql=row["query"]["sparql"])
