"""The staged generator (Yih et al., 2015): grows graphs a constraint at a time, in a beam."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from query_graph import stages
from query_graph.branches import Branch, Sorting, meaning
from query_graph.graph import Form, QueryGraph, RoleConstraint, Tense
from query_graph.patterns import is_on_statement
from query_graph.schema import Schema
from query_graph.stages import Stage

T = TypeVar("T")

BEAM = 40
MARGIN = 12.0  # How far below the best, in log-probability, a graph may fall and stay alive.


class Scored(NamedTuple, Generic[T]):
    value: T
    score: float


class Mention(Protocol):
    """Some words of the question, and the ranker's proposals for them, best first.

    All but `branches` are about the whole question, as it reads with this mention as its topic.
    """

    @property
    def span(self) -> tuple[int, int]: ...
    @property
    def score(self) -> float:
        """What a graph gains by accounting for these words."""

    @property
    def branches(self) -> Sequence[Scored[Branch]]: ...
    @property
    def implied(self) -> Sequence[Scored[Branch | None]]:
        """Constraints that no name spells out, as "brother" implies male."""

    @property
    def sortings(self) -> Sequence[Scored[Sorting | None]]: ...
    @property
    def forms(self) -> Sequence[Scored[Form]]: ...
    @property
    def tenses(self) -> Sequence[Scored[Tense]]: ...


M = TypeVar("M", bound=Mention)


@dataclass(frozen=True, slots=True)
class Candidate(Generic[M]):
    graph: QueryGraph
    score: float
    used: tuple[tuple[M, Scored[Branch]], ...]  # The topic's first.

    @property
    def topic(self) -> M:
        return self.used[0][0]

    def covers(self, span: tuple[int, int]) -> bool:
        return any(m.span[0] < span[1] and span[0] < m.span[1] for m, _ in self.used)


def generate(mentions: Sequence[M], schema: Schema) -> list[Candidate[M]]:
    """The best complete graphs, best first."""
    proposals = [(mention, branch) for mention in mentions for branch in mention.branches]
    by_stage = defaultdict(list)
    for mention, branch in proposals:
        by_stage[stages.stage_for(branch.value)].append((mention, branch))

    def attach(beam: list[Candidate[M]], stage: Stage, times: int = 1) -> list[Candidate[M]]:
        for _ in range(times if by_stage[stage] else 0):
            beam = _best(_attachments(beam, by_stage[stage], stage), schema)
        return beam

    # No pruning yet: the mentions still to be attached may lift a chain that looks weak alone.
    beam = [
        Candidate(graph, mention.score + branch.score, ((mention, branch),))
        for mention, branch in proposals
        if (graph := stages.core_chain(branch.value, schema))
    ]
    beam = attach(beam, stages.add_entity, times=2)
    beam = attach(beam, stages.add_type)
    beam = _best(_choices(beam, lambda topic: topic.implied, stages.add_implied), schema)
    beam = attach(beam, stages.add_temporal, times=2)
    beam = attach(beam, stages.add_compare, times=2)
    beam = _best(_choices(beam, lambda topic: topic.sortings, stages.add_order), schema)
    beam = attach(beam, stages.add_place)
    beam = _best(_choices(beam, lambda topic: topic.forms, stages.with_form), schema)
    beam = _best(_choices(beam, lambda topic: topic.tenses, stages.with_tense), schema)
    return _distinct(beam)


class _Move(NamedTuple, Generic[M]):
    """A candidate whose score is known but whose graph is not yet built: most never are."""

    score: float
    used: tuple[tuple[M, Scored[Branch]], ...]
    graph: QueryGraph
    change: Callable[[QueryGraph, Any, Schema], QueryGraph | None] | None = None
    argument: object = None


def _attachments(
    beam: list[Candidate[M]], proposals: list[tuple[M, Scored[Branch]]], stage: Stage
) -> Iterator[_Move[M]]:
    floor = max((candidate.score for candidate in beam), default=0.0) - MARGIN
    spans = {mention.span for mention, _ in proposals}
    for candidate in beam:
        yield _Move(candidate.score, candidate.used, candidate.graph)
        free = {span for span in spans if not candidate.covers(span)}
        for mention, branch in proposals if free else ():
            score = candidate.score + mention.score + branch.score
            if score > floor and mention.span in free:
                used = (*candidate.used, (mention, branch))
                yield _Move(score, used, candidate.graph, stage, branch.value)


def _choices(
    beam: list[Candidate[M]],
    options: Callable[[M], Sequence[Scored[T]]],
    change: Callable[[QueryGraph, T, Schema], QueryGraph | None],
) -> Iterator[_Move[M]]:
    for candidate in beam:
        for option, score in options(candidate.topic):
            yield _Move(candidate.score + score, candidate.used, candidate.graph, change, option)


def _best(moves: Iterable[_Move[M]], schema: Schema) -> list[Candidate[M]]:
    """Makes the best moves that fit, until the beam is full."""
    kept: dict[object, Candidate[M]] = {}
    floor = -math.inf
    for score, used, base, change, argument in sorted(moves, key=itemgetter(0), reverse=True):
        if len(kept) == BEAM or score < floor:
            break
        if graph := change(base, argument, schema) if change else base:
            key = graph.topic, graph.chain, frozenset(graph.constraints), graph.form, graph.tense
            kept.setdefault(key, Candidate(graph, score, used))
            floor = max(floor, score - MARGIN)
    return list(kept.values())


def _distinct(candidates: Iterable[Candidate[M]]) -> list[Candidate[M]]:
    """Drops the later of graphs that differ only in which branch is the core chain."""
    kept: dict[object, Candidate[M]] = {}
    for candidate in candidates:
        graph = candidate.graph
        # A statement's time is that of the core chain's statement, so there the topic matters.
        is_timed = any(
            is_on_statement(c) and not isinstance(c, RoleConstraint) for c in graph.constraints
        )
        crossed = graph.topic if is_timed else None
        kept.setdefault((meaning(graph), crossed), candidate)
    return list(kept.values())
