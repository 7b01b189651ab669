"""The staged generator (Yih et al., 2015): grows graphs a constraint at a time, in a beam."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from query_graph import stages
from query_graph.branches import Branch, Sorting, Use, meaning
from query_graph.graph import INSTANCES, Form, QueryGraph, RoleConstraint, Tense
from query_graph.patterns import is_on_statement
from query_graph.schema import Schema

T = TypeVar("T")
Stage = Callable[[QueryGraph, Branch, Schema], QueryGraph | None]

BEAM = 48
MARGIN = 14.0  # How far below the best, in log-probability, a graph may fall and stay alive.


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
    beam = [
        Candidate(graph, mention.score + branch.score, ((mention, branch),))
        for mention in mentions
        for branch in mention.branches
        if (graph := stages.core_chain(branch.value, schema))
    ]
    # Entities twice, for three names. No pruning comes first: the mentions yet to be attached
    # may lift a chain that looks weak alone.
    for stage in (stages.add_entity, stages.add_entity, stages.add_type):
        beam = _prune([*beam, *_attach(beam, mentions, stage, schema)])
    beam = _choose(beam, lambda topic: topic.implied, _add_implied, schema)
    for stage in (stages.add_temporal, stages.add_temporal, stages.add_compare, stages.add_compare):
        beam = _prune([*beam, *_attach(beam, mentions, stage, schema)])
    beam = _choose(beam, lambda topic: topic.sortings, _add_order, schema)
    beam = _prune([*beam, *_attach(beam, mentions, _add_place, schema)])
    beam = _choose(beam, lambda topic: topic.forms, stages.with_form, schema)
    beam = _choose(beam, lambda topic: topic.tenses, stages.with_tense, schema)
    return _distinct(candidate for candidate in beam if candidate.score > beam[0].score - MARGIN)


def _attach(
    beam: list[Candidate[M]], mentions: Sequence[M], stage: Stage, schema: Schema
) -> Iterator[Candidate[M]]:
    floor = max((candidate.score for candidate in beam), default=0.0) - MARGIN
    for candidate in beam:
        items = candidate.graph.items()
        for mention in mentions:
            if candidate.covers(mention.span):
                continue
            for branch in mention.branches:
                score = candidate.score + mention.score + branch.score
                if score < floor:
                    break
                if branch.value.anchor in items or _would_be_topic(candidate.graph, branch.value):
                    continue
                if graph := stage(candidate.graph, branch.value, schema):
                    yield Candidate(graph, score, (*candidate.used, (mention, branch)))


def _would_be_topic(graph: QueryGraph, branch: Branch) -> bool:
    """A query must start from a named item where it can, not from a whole class."""
    is_named = branch.use == Use.LINK and branch.path[0] != INSTANCES
    return is_named and graph.chain[:1] == (INSTANCES,) and len(branch.path) == len(graph.chain)


def _choose(
    beam: list[Candidate[M]],
    options: Callable[[M], Sequence[Scored[T]]],
    apply: Callable[[QueryGraph, T, Schema], QueryGraph | None],
    schema: Schema,
) -> list[Candidate[M]]:
    return _prune(
        Candidate(graph, candidate.score + option.score, candidate.used)
        for candidate in beam
        for option in options(candidate.topic)
        if (graph := apply(candidate.graph, option.value, schema))
    )


def _add_implied(graph: QueryGraph, branch: Branch | None, schema: Schema) -> QueryGraph | None:
    if branch is None:
        return graph
    if branch.anchor in graph.items():
        return None
    return stages.add_type(graph, branch, schema) or stages.add_entity(graph, branch, schema)


def _add_order(graph: QueryGraph, sorting: Sorting | None, schema: Schema) -> QueryGraph | None:
    return stages.add_order(graph, sorting, schema) if sorting else graph


def _add_place(graph: QueryGraph, branch: Branch, schema: Schema) -> QueryGraph | None:
    return stages.add_place(graph, branch, schema) if branch.use in (Use.NTH, Use.TOP) else None


def _prune(candidates: Iterable[Candidate[M]]) -> list[Candidate[M]]:
    """The best of each meaning. Each topic keeps its own, until it has had its say."""
    kept: dict[object, Candidate[M]] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        kept.setdefault((meaning(candidate.graph), candidate.graph.topic), candidate)
        if len(kept) == BEAM:
            break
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
