"""The figures of a run."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from eval.benchmarks import PEER_CAVEAT, Peer, QuestionSet
from eval.cases import Case
from eval.metrics import Convention, Figure, mean, official, percent, score
from eval.misses import Miss, is_right
from eval.trial import Trial
from kbqa.result import Status

FORMAT_VERSION = 1
CONFIDENT = 0.9
_CONFIDENCE_EDGES = (0.0, 0.5, 0.7, CONFIDENT, 1.0)


@dataclass(frozen=True, slots=True)
class Misses:
    questions: int
    f1_lost: float  # Points of the F1 against the gold query.


@dataclass(frozen=True, slots=True)
class Band:
    """The answers whose confidence is from `low` up to `high`. The rest are percentages."""

    low: float
    high: float
    answers: int
    confidence: float
    exact: float
    precision: float


@dataclass(frozen=True, slots=True)
class Report:
    format_version: int
    run: str
    questions_from: str
    system: Mapping[str, object]
    convention: Convention
    questions: int
    statuses: dict[str, int]
    gold_errors: int
    median_seconds: float
    published: dict[str, Figure]
    gold_query: dict[str, Figure]
    by_kind: dict[str, Figure]
    by_language: dict[str, Figure]
    misses: dict[str, Misses]
    right_when_confident: Figure | None
    calibration: list[Band]
    calibration_error: float | None
    peers: tuple[Peer, ...]
    peer_caveat: str | None
    note: str | None


def summarise(
    run: str, questions: QuestionSet, system: Mapping[str, object], trials: Sequence[Trial]
) -> Report:
    published = [(t.given, t.case.published) for t in trials if t.case.published is not None]
    answers = [t for t in trials if t.given and (t.expected, t.case.published) != (None, None)]
    confident = [_is_right(t) for t in answers if t.result["confidence"] >= CONFIDENT]
    bands = _calibration(answers)
    languages = _by_group(trials, lambda case: case.lang)
    gaps = [abs(band.confidence - band.exact) for band in bands]
    statuses = [trial.status for trial in trials]
    return Report(
        FORMAT_VERSION,
        run,
        questions.name,
        system,
        questions.convention,
        len(trials),
        {status: statuses.count(status) for status in Status},
        sum(trial.gold_error is not None for trial in trials),
        round(median(trial.seconds for trial in trials), 4),
        official(published, questions.convention),
        _against_gold_query(trials),
        _by_group(trials, lambda case: case.kind),
        languages if len(languages) > 1 else {},
        _misses(trials),
        mean(confident) if confident else None,
        bands,
        round(fmean(gaps, [band.answers for band in bands]), 1) if bands else None,
        questions.peers,
        PEER_CAVEAT if questions.peers else None,
        questions.note,
    )


def _against_gold_query(trials: Sequence[Trial]) -> dict[str, Figure]:
    """Where the gold query has a result, the conventions agree; where not, declining is right."""
    known = [trial for trial in trials if trial.expected is not None]
    figures = official([(t.given, t.expected) for t in known if t.expected], Convention.WWQ)
    others = {
        "answer_precision": [_precision(trial) for trial in known if trial.given],
        "declined": [_credit(trial) for trial in known if not trial.expected],
    }
    return figures | {name: mean(values) for name, values in others.items() if values}


def _by_group(trials: Sequence[Trial], group_of: Callable[[Case], str | None]) -> dict[str, Figure]:
    groups = defaultdict(list)
    for trial in trials:
        if (group := group_of(trial.case)) and trial.expected is not None:
            groups[group].append(_credit(trial))
    return {group: mean(credits) for group, credits in sorted(groups.items())}


def _misses(trials: Sequence[Trial]) -> dict[str, Misses]:
    answerable = sum(bool(trial.expected) for trial in trials)
    found: dict[str, Misses] = {}
    for miss in Miss:
        if its := [trial for trial in trials if trial.miss == miss]:
            lost = sum(1 - _credit(trial) for trial in its if trial.expected)
            found[miss] = Misses(len(its), percent(lost / max(answerable, 1)))
    return found


def _calibration(answers: Iterable[Trial]) -> list[Band]:
    members = defaultdict(list)
    for trial in answers:
        members[bisect_right(_CONFIDENCE_EDGES[1:-1], trial.result["confidence"])].append(trial)
    return [
        Band(
            _CONFIDENCE_EDGES[n],
            _CONFIDENCE_EDGES[n + 1],
            len(its),
            percent(fmean(trial.result["confidence"] for trial in its)),
            percent(fmean(map(_is_right, its))),
            percent(fmean(map(_precision, its))),
        )
        for n, its in sorted(members.items())
    ]


def _is_right(trial: Trial) -> bool:
    return trial.given is not None and is_right(trial.given, trial.expected, trial.case.published)


def _credit(trial: Trial) -> float:
    """F1 against the gold query, or, where that finds nothing, 1 for saying nothing false."""
    return score(trial.given, trial.expected).f1 if trial.expected else float(_is_right(trial))


def _precision(trial: Trial) -> float:
    """The share of the answer's values that either the gold query or the authors vouch for."""
    vouched = frozenset[str]().union(trial.expected or (), trial.case.published or ())
    return score(trial.given, vouched).precision
