"""Other graphs that ask the same thing: Wikidata states many facts in more ways than one."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from query_graph.graph import (
    PARENT,
    SUBJECT,
    VALUE,
    AlternativeConstraint,
    ChoiceConstraint,
    Constraint,
    EntityConstraint,
    EventTime,
    Form,
    Hop,
    NumberConstraint,
    OrderConstraint,
    QueryGraph,
    TemporalConstraint,
    Tense,
    TypeConstraint,
    backward,
)
from query_graph.patterns import COUNTRY, NODES, is_on_statement, node_of

MAX_EQUIVALENTS = 6

_HOLDERS = backward("P39")
_HOLDER = Hop("P1308")
_OFFICES = {Hop("P35"): Hop("P1906"), Hop("P6"): Hop("P1313")}
_INVERSE_PAIRS = (
    *(("P36", "P1376"), ("P527", "P361"), ("P155", "P156"), ("P1365", "P1366"), ("P40", PARENT)),
    *(("P749", "P355"), ("P127", "P1830"), ("P802", "P1066"), ("P184", "P185"), ("P397", "P398")),
    *(("P674", "P1441"), ("P450", "P1029"), ("P166", "P1346")),
    *((symmetric, symmetric) for symmetric in ("P26", "P47", "P190", "P451", "P3373")),
)
_INVERSES = {a: b for pair in _INVERSE_PAIRS for a, b in (pair, pair[::-1])}
# An event starts, an organisation has an inception, a building opens.
_LIKE_DATES = {
    "P571": ("P580", "P1619"),
    "P576": ("P582",),
    "P577": ("P580",),
    "P580": ("P571", "P585"),
    "P582": ("P576",),
    "P585": ("P580",),
}
_TO_WORKS = (
    *map(backward, ("P50", "P57", "P58", "P86", "P161", "P162", "P175", "P178")),
    Hop("P800"),
)
_TO_PLACES = tuple(map(Hop, ("P19", "P20", "P119", "P131", "P159", "P276", "P551", "P740")))
_PLAYED_BY = ((Hop("P175"),), (Hop("P161", "P453", VALUE),))
_SEX_OF_PARENT = {Hop("P22"): "Q6581097", Hop("P25"): "Q6581072"}
_PUBLISHED = "P577"
_MAX_COUNTED_PLACE = 3

# Each property that a rule may bring into a graph.
PROPERTIES = frozenset(
    {
        "P17",
        "P39",
        "P131",
        "P161",
        "P175",
        "P453",
        "P1308",
        _PUBLISHED,
        *_INVERSES,
        *_LIKE_DATES,
        "P1619",
    }
    | {hop.property for hop in _OFFICES.values()}
)

Rule = Callable[[QueryGraph], Iterator[QueryGraph]]


def equivalents(graph: QueryGraph) -> list[QueryGraph]:
    """The graphs to try for a reading, the most trustworthy first."""
    graphs = [graph]
    for rule in _RULES if graph.chain else ():
        graphs = [other for each in graphs for other in rule(each)]
    return list(dict.fromkeys(graphs))[:MAX_EQUIVALENTS]


def _swapped(graph: QueryGraph, old: Constraint, new: Constraint) -> QueryGraph:
    return replace(graph, constraints=tuple(new if c == old else c for c in graph.constraints))


def _by_office(graph: QueryGraph) -> Iterator[QueryGraph]:
    """A country names its present leader, but past ones are found by the office that they held."""
    first, *rest = graph.chain
    on_leader = [c for c in graph.constraints if node_of(c) == len(rest)]
    narrows = any(not isinstance(c, ChoiceConstraint | AlternativeConstraint) for c in on_leader)
    is_past = graph.tense == Tense.EVER and not rest
    if first in _OFFICES and graph.tense != Tense.NOW and (narrows or is_past):
        yield replace(graph, chain=(_OFFICES[first], _HOLDERS, *rest))
    if first == _HOLDER and graph.tense != Tense.NOW and (narrows or is_past):
        yield replace(graph, chain=(_HOLDERS, *rest))
    if graph.chain == (_HOLDERS,) and graph.tense == Tense.NOW and not graph.constraints:
        yield replace(graph, chain=(_HOLDER,))
    yield graph


def _by_number(graph: QueryGraph) -> Iterator[QueryGraph]:
    """The 30th holder is the one numbered so. Counting goes wrong where any one is missing."""
    for node in range(len(graph.chain)):
        match [c for c in graph.constraints if node_of(c) == node]:
            case [OrderConstraint(None, False, _, offset, 1) as order] if graph.hop_to(node) in (
                _HOLDERS,
                *_OFFICES,
            ):
                yield _swapped(graph, order, NumberConstraint(offset + 1, node))
                if offset >= _MAX_COUNTED_PLACE:
                    return
    yield graph


def _by_peer(graph: QueryGraph) -> Iterator[QueryGraph]:
    """In "his club after Ajax", the time is that of his statement about Ajax."""
    yield graph
    for constraint in graph.constraints:
        match constraint:
            case TemporalConstraint(_, EventTime(_, None) as time, None, node) if not graph.hop_to(
                node
            ).qualifiers():
                yield _swapped(
                    graph, constraint, replace(constraint, time=replace(time, is_peer=True))
                )


def _by_publication(graph: QueryGraph) -> Iterator[QueryGraph]:
    """When someone made a work is stated as when it came out."""
    for constraint in graph.constraints:
        match constraint:
            case (
                TemporalConstraint(property=None, node=node)
                | OrderConstraint(property=None, node=node)
            ) if graph.hop_to(node) in _TO_WORKS:
                graph = _swapped(graph, constraint, replace(constraint, property=_PUBLISHED))
    yield graph


def _by_containment(graph: QueryGraph) -> Iterator[QueryGraph]:
    """The state in which someone was born is the one around the town that the KB names."""
    yield graph
    if graph.chain[-1] not in _TO_PLACES or len(graph.chain) == len(NODES):
        return
    country, region = (
        replace(graph, chain=(*graph.chain, around))
        for around in (Hop("P17"), Hop("P131", transitive=True))
    )
    match graph.constraints:
        case (TypeConstraint(cls, 0),):
            yield country if cls == COUNTRY else region
        case (ChoiceConstraint(),):
            yield from (country, region)


def _by_role(graph: QueryGraph) -> Iterator[QueryGraph]:
    """Who played a character is stated on the character, or in the cast of each film."""
    yield graph
    if graph.chain in _PLAYED_BY and not graph.constraints:
        yield from (replace(graph, chain=chain) for chain in _PLAYED_BY)


def _by_inverse(graph: QueryGraph) -> Iterator[QueryGraph]:
    yield graph
    for place, hop in enumerate(graph.chain):
        is_plain = {hop.source, hop.target} == {SUBJECT, VALUE} and not hop.transitive
        if not is_plain or (inverse := _INVERSES.get(hop.property)) is None:
            continue
        needs_statement = graph.tense != Tense.BEST or any(map(is_on_statement, graph.constraints))
        if inverse != PARENT or not needs_statement:
            chain = list(graph.chain)
            chain[place] = Hop(inverse, hop.target, hop.source)
            yield replace(graph, chain=tuple(chain))


def _by_child(graph: QueryGraph) -> Iterator[QueryGraph]:
    """A father may be stated only as a man who has that child."""
    yield graph
    if (sex := _SEX_OF_PARENT.get(graph.chain[-1])) and graph.tense == Tense.BEST:
        parents = replace(graph, chain=(*graph.chain[:-1], backward("P40")))
        yield parents.constrained(EntityConstraint(sex, backward("P21")))


def _by_like_date(graph: QueryGraph) -> Iterator[QueryGraph]:
    yield graph
    *before, last = graph.chain
    if last == Hop(last.property) and graph.form == Form.LIST:
        for property in _LIKE_DATES.get(last.property, ()):
            yield replace(graph, chain=(*before, Hop(property)))


_RULES: tuple[Rule, ...] = (
    *(_by_office, _by_number, _by_peer, _by_publication),
    *(_by_containment, _by_role, _by_inverse, _by_child, _by_like_date),
)
