"""A query graph taken apart: each thing that it names, and how that leads to the answer.

Branches are what the ranker scores. The generator puts them together; `branches` is its inverse.
"""

from dataclasses import dataclass
from enum import StrEnum

from query_graph.graph import (
    INSTANCES,
    AlternativeConstraint,
    ChoiceConstraint,
    CompareConstraint,
    EntityConstraint,
    EventTime,
    Hop,
    OrderConstraint,
    Period,
    Quantity,
    QueryGraph,
    RoleConstraint,
    TemporalConstraint,
    TypeConstraint,
    backward,
)

# Stands where a date property would, for the time of a statement or the duration of an event.
VALIDITY = "P0"

Anchor = str | Period | Quantity | int  # An item, a time, an amount, or a place in an order.


class Use(StrEnum):
    """What an anchor does. The values of `When` and `Comparison` recur here."""

    LINK = "link"
    NOT = "not"
    CHOICE = "choice"
    OR = "or"
    DURING = "during"
    BEFORE = "before"
    AFTER = "after"
    SINCE = "since"
    UNTIL = "until"
    GREATER = ">"
    LESS = "<"
    AT_LEAST = ">="
    AT_MOST = "<="
    NTH = "nth"
    TOP = "top"


@dataclass(frozen=True, slots=True)
class Branch:
    anchor: Anchor
    use: Use
    path: tuple[Hop, ...] = ()  # From the anchor to the answer.
    reference: str | None = None  # For an item that stands for a time: its date property.


@dataclass(frozen=True, slots=True)
class Sorting:
    """An order constraint, less the numbers that anchors supply."""

    descending: bool
    path: tuple[Hop, ...]  # From the sort key to the answer.


def key_hop(property: str | None) -> Hop:
    """The hop from a date or an amount to the node that has it."""
    return backward(property or VALIDITY)


def key_property(hop: Hop) -> str | None:
    return None if hop.property == VALIDITY else hop.property


def tail(graph: QueryGraph, node: int) -> tuple[Hop, ...]:
    """The hops from `node` to the answer."""
    return graph.chain[len(graph.chain) - node :]


def branches(graph: QueryGraph) -> list[Branch]:
    """The graph's branches, the core chain first."""
    found = [Branch(graph.topic, Use.LINK, graph.chain)] if graph.topic else []
    for constraint in graph.constraints:
        match constraint:
            case EntityConstraint(item, hop, node, negated):
                use = Use.NOT if negated else Use.LINK
                found.append(Branch(item, use, (hop, *tail(graph, node))))
            case RoleConstraint(item, role, node):
                crossed = graph.hop_to(node)
                hop = Hop(crossed.property, role, crossed.target)
                found.append(Branch(item, Use.LINK, (hop, *tail(graph, node))))
            case TypeConstraint(item, node):
                found.append(Branch(item, Use.LINK, (INSTANCES, *tail(graph, node))))
            case TemporalConstraint(when, time, property, node):
                path = (key_hop(property), *tail(graph, node))
                if isinstance(time, EventTime):
                    found.append(Branch(time.item, Use(when), path, time.property or VALIDITY))
                else:
                    found.append(Branch(time, Use(when), path))
            case CompareConstraint(property, comparison, other, node):
                found.append(
                    Branch(other, Use(comparison), (key_hop(property), *tail(graph, node)))
                )
            case OrderConstraint(offset=offset) if offset:
                found.append(Branch(offset + 1, Use.NTH))
            case OrderConstraint(limit=limit) if limit > 1:
                found.append(Branch(limit, Use.TOP))
            case AlternativeConstraint(item):
                found.append(Branch(item, Use.OR))
            case ChoiceConstraint(items):
                found += [Branch(item, Use.CHOICE) for item in items]
    return found


def sorting(graph: QueryGraph) -> Sorting | None:
    for constraint in graph.constraints:
        if isinstance(constraint, OrderConstraint):
            path = (key_hop(constraint.property), *tail(graph, constraint.node))
            return Sorting(constraint.descending, path)
    return None


def meaning(graph: QueryGraph) -> tuple[object, ...]:
    """Equal for graphs that differ only in which branch is the core chain."""
    return frozenset(branches(graph)), sorting(graph), graph.form, graph.tense
