"""The benchmarks that have a name, and what other systems scored on them."""

import os
from dataclasses import dataclass
from pathlib import Path

from eval.cases import Case, read_cases
from eval.metrics import Convention
from kbqa.datasets import files
from kbqa.errors import InputError
from kbqa.wikidata.quoting import quoted
from sememe_kb.downloads import Download, fetch

PEER_CAVEAT = (
    "These systems ran on all of Wikidata, each on the snapshot of its day and with its own "
    "scorer. Figures from a smaller KB are not comparable with theirs."
)
_TUNED = "kbqa was tuned on these questions, so its figures here are optimistic."
_RECOMPUTED = "recomputed from its per-question files"
_DERIVED = "derived from a margin in a paper's abstract"


@dataclass(frozen=True, slots=True)
class Peer:
    system: str
    f1: float
    basis: str = "as published"


@dataclass(frozen=True, slots=True)
class Split:
    file: Download
    convention: Convention
    peers: tuple[Peer, ...] = ()
    note: str | None = None
    answer_type: str | None = None  # Keeps only the questions that have it.


@dataclass(frozen=True, slots=True)
class QuestionSet:
    name: str
    cases: list[Case]
    convention: Convention
    peers: tuple[Peer, ...] = ()
    note: str | None = None


BENCHMARKS = {
    "webqsp": {
        "test": Split(
            files.WEBQSP_WD_TEST,
            Convention.SOROKIN,
            (Peer("Wu and Zhang's sememe model", 27.8), Peer("GGNN", 25.9), Peer("STAGG", 18.3)),
        )
    },
    "wwq": {
        "test": Split(
            files.WWQ_TEST,
            Convention.WWQ,
            (
                Peer("GRASP (GPT-4.1-mini, few-shot)", 79.7, f"200 questions, {_RECOMPUTED}"),
                Peer("GRASP (GPT-4.1)", 75.2, f"200 questions, {_RECOMPUTED}"),
                Peer("WikiSP (LLaMA-7B)", 72.0, f"roughly, {_DERIVED}"),
                Peer("SPINACH (GPT-4o)", 70.4, _RECOMPUTED),
            ),
            "This copy of the test set has gold queries but no answers.",
        ),
        "dev": Split(
            files.WWQ_DEV, Convention.WWQ, (Peer("WikiSP (LLaMA-7B)", 76.9, _RECOMPUTED),), _TUNED
        ),
    },
    "qald7": {
        "test": Split(
            files.QALD7_TEST,
            Convention.GERBIL,
            (
                Peer("GRASP (GPT-4.1)", 81.8, f"46 questions, {_RECOMPUTED}"),
                Peer("SPINACH (GPT-4o)", 74.6, f"45 questions, {_RECOMPUTED}"),
                Peer("WikiSP (LLaMA-7B)", 43.6, _DERIVED),
            ),
        ),
        "train": Split(files.QALD7_TRAIN, Convention.GERBIL, note=_TUNED),
        # Sorokin and Gurevych took 80 questions of the train file; 80 are answered by items.
        "paper": Split(
            files.QALD7_TRAIN,
            Convention.SOROKIN,
            (Peer("Wu and Zhang's sememe model", 26.2), Peer("GGNN", 21.3)),
            _TUNED,
            answer_type="resource",
        ),
    },
}


def open_set(
    source: str, split: str | None = None, lang: str | None = None, gold_field: str | None = None
) -> QuestionSet:
    """A benchmark by name, whose test split is the default, or else a file."""
    if problem := naming_problem(source, split):
        raise InputError(problem)
    if source not in BENCHMARKS:
        cases = read_cases(Path(source), lang, gold_field)
        is_qald = any(case.answer_type for case in cases)
        return QuestionSet(
            Path(source).stem, cases, Convention.GERBIL if is_qald else Convention.WWQ
        )
    split = split or "test"
    chosen = BENCHMARKS[source][split]
    cases = read_cases(fetch(chosen.file), lang, gold_field)
    kept = [case for case in cases if chosen.answer_type in (None, case.answer_type)]
    return QuestionSet(f"{source}-{split}", kept, chosen.convention, chosen.peers, chosen.note)


def naming_problem(source: str, split: str | None) -> str | None:
    if splits := BENCHMARKS.get(source):
        if split and split not in splits:
            return f"{source} has no split {quoted(split)!r}; choose from {', '.join(splits)}"
    elif not os.path.exists(source):  # noqa: PTH110 - unlike pathlib's, it never raises.
        return f"there is no benchmark {quoted(source)!r}; name {', '.join(BENCHMARKS)} or a file"
    elif split:
        return "a file has no splits; leave out --split"
    return None
