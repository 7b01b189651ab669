"""Which statements an answer rests on: those that its query graph's edges matched."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kbqa.result import Answer
from kbqa.wikidata.items import entity_id
from kbqa.wikidata.kb import KnowledgeBase, Row, Term
from query_graph import terms
from query_graph.graph import (
    INSTANCES,
    PARENT,
    SUBJECT,
    VALUE,
    ChoiceConstraint,
    CompareConstraint,
    EntityConstraint,
    EventTime,
    Hop,
    OrderConstraint,
    QueryGraph,
    RoleConstraint,
    TemporalConstraint,
)
from query_graph.patterns import ANSWER, NODES, TOPIC, Patterns, block, order_of, sorted_select
from query_graph.schema import Schema

MAX_WITNESSES = 20
START, END, POINT = "P580", "P582", "P585"


@dataclass(frozen=True, slots=True)
class Claim:
    """The statements of `property` that have these items in these roles."""

    property: str
    roles: tuple[tuple[str, str], ...]
    statement: str | None = None  # Its IRI, if the query itself crossed the statement.


def find_claims(
    kb: KnowledgeBase, graph: QueryGraph, answers: Sequence[Answer], schema: Schema
) -> list[Claim]:
    """The claims behind the first answers; for a "no", those that hold instead."""
    choices = [c for c in graph.constraints if isinstance(c, ChoiceConstraint)]
    is_denied = answers[0].value is False
    if not graph.chain or (is_denied and graph.chain == (INSTANCES,)):
        witnesses = [{"x": _item(id)} for choice in choices for id in choice.items]
    else:
        if is_denied:
            graph = replace(
                graph, constraints=tuple(c for c in graph.constraints if c not in choices)
            )
        witnesses = _witnesses(kb, graph, answers, schema)
    return list(dict.fromkeys(claim for row in witnesses for claim in _claims(graph, row)))


def _witnesses(
    kb: KnowledgeBase, graph: QueryGraph, answers: Sequence[Answer], schema: Schema
) -> list[Row]:
    """Ways in which the graph matches: its nodes `?x` and `?m`, and statements `?s0` and `?s1`."""
    ids = tuple(str(answer.value) for answer in answers[:MAX_WITNESSES] if answer.kind == "item")
    order = order_of(graph, 0)
    if ids and (order is None or order.property):  # Only a place among statements needs them all.
        kept = (c for c in graph.constraints if c != order and not isinstance(c, ChoiceConstraint))
        graph, order = replace(graph, constraints=(*kept, ChoiceConstraint(ids))), None
    lines = Patterns(graph, schema).lines()
    columns = " ".join((*NODES[: len(graph.chain)], TOPIC, "?s0", "?s1"))
    if order:
        query = sorted_select(ANSWER if order.property else columns, lines, order)
    elif (
        ids and len(graph.chain) == 1 and not any("?s0" in line or TOPIC in line for line in lines)
    ):
        return [{"x": _item(id)} for id in ids]
    else:
        query = block(f"SELECT DISTINCT {columns} WHERE", lines, f"LIMIT {3 * MAX_WITNESSES}")
    rows = kb.select(terms.with_prefixes("\n".join(query)))
    places = {terms.ENTITY + id: place for place, id in enumerate(ids)}
    rows.sort(key=lambda row: (places.get(row["x"].value, 0), sorted(row.items())))
    return rows[:MAX_WITNESSES]


def _claims(graph: QueryGraph, witness: Row) -> Iterator[Claim]:
    *nodes, topic = (
        entity_id(witness[n[1:]]) if n[1:] in witness else None for n in (*NODES, TOPIC)
    )
    for node in reversed(range(len(graph.chain))):
        source = nodes[node + 1] if node + 1 < len(graph.chain) else topic or graph.topic
        statement = witness.get(f"s{node}")
        iri = statement.value if statement and statement.kind == "iri" else None
        yield from _crossing(graph.hop_to(node), source, nodes[node], iri)
    for constraint in graph.constraints:
        match constraint:
            case EntityConstraint(item, hop, node, negated=False):
                yield from _crossing(hop, item, nodes[node])
            case (
                TemporalConstraint(property=str(property), node=node)
                | CompareConstraint(property=property, node=node)
                | OrderConstraint(property=str(property), node=node)
            ):
                yield from _crossing(Hop(property), nodes[node], None)
        match constraint:
            case CompareConstraint(property, _, str(other)):
                yield from _crossing(Hop(property), other, None)
            case TemporalConstraint(time=EventTime(item, dated_by)):
                for property in [dated_by] if dated_by else [START, END, POINT]:
                    yield from _crossing(Hop(property), item, None)


def _crossing(
    hop: Hop, source: str | None, target: str | None, statement: str | None = None
) -> Iterator[Claim]:
    roles = {hop.source: source, hop.target: target}
    if hop == INSTANCES or hop.transitive:  # The path's first step stands for it.
        roles[VALUE] = None
    known = tuple((role, id) for role, id in roles.items() if id)
    if statement or roles.get(SUBJECT) or len(known) == 2:  # Anything less has no bound.
        for property in ("P22", "P25", PARENT) if hop.property == PARENT else (hop.property,):
            yield Claim(property, known, statement)


def _item(id: str) -> Term:
    return Term("iri", terms.ENTITY + id)


def qualifiers_used(graph: QueryGraph) -> list[str]:
    hops = [*graph.chain, *(c.hop for c in graph.constraints if isinstance(c, EntityConstraint))]
    roles = [c.role for c in graph.constraints if isinstance(c, RoleConstraint)]
    roles += [role for hop in hops for role in hop.qualifiers()]
    return [role for role in roles if role not in (SUBJECT, VALUE)]
