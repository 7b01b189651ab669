"""Several models on the same questions: overall, on rare relations, and by language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np

from eval.cases import Case
from eval.gold import UnreadableQuery, run_gold
from eval.metrics import Figure, mean, score
from eval.ranking_alone import pick_readings
from eval.rarity import is_rare
from eval.system import System
from eval.values import Values, value_set
from kbqa.errors import KBError
from kbqa.wikidata.kb import KnowledgeBase

ORIGINALS = ", English originals"

Scores = dict[str, list[float]]  # By group of questions, one score for each of them.


def with_expected(cases: Iterable[Case], kb: KnowledgeBase) -> list[Case]:
    """With each gold query's result on the KB. One that fails has none."""

    def completed(case: Case) -> Case:
        with suppress(KBError, UnreadableQuery):
            return replace(case, expected=run_gold(kb, case.sparql or "", case.published))
        return case

    return list(map(completed, cases))


def answer_scores(system: System, cases: Iterable[Case], counts: Counter[str]) -> Scores:
    """F1 on the questions that the KB can answer. A translation's original is asked too."""

    @cache
    def given(question: str, lang: str | None) -> Values:
        return value_set(answer.value for answer in system.ask(Case("", question, lang))[0].answers)

    scores = defaultdict(list)
    for case in cases:
        if not case.expected:
            continue
        for group in _groups(case, counts):
            scores[group].append(score(given(case.question, case.lang), case.expected).f1)
        if case.english and (lang := _language(case)) != "en":
            scores[lang + ORIGINALS].append(score(given(case.english, None), case.expected).f1)
    return dict(scores)


def ranker_scores(system: System, cases: Iterable[Case], counts: Counter[str]) -> Scores:
    """Whether the ranker alone picks all the gold relations, for each English question."""
    english = [case for case in cases if case.sparql and _language(case) == "en"]
    scores = defaultdict(list)
    for pick in pick_readings(system.reader, english):
        for group in _groups(pick.case, counts):
            scores[group].append(float(pick.agreement()["all relations"]))
    return dict(scores)


def difference(ours: Sequence[Scores], theirs: Sequence[Scores], group: str) -> Figure:
    """Paired by question, after averaging over each side's seeds."""
    first, second = (np.mean([run[group] for run in runs], axis=0) for runs in (ours, theirs))
    return mean(first - second)


def _groups(case: Case, counts: Counter[str]) -> list[str]:
    if (lang := _language(case)) != "en" or not case.sparql:
        return [lang]
    return [lang, "en, rare relations" if is_rare(case.sparql, counts) else "en, common relations"]


def _language(case: Case) -> str:
    """A translation can give its language as its `kind`, which the answerer is not told."""
    return case.lang or (case.english and (case.kind or "translated")) or "en"
