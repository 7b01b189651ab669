"""The generator's stages. Each adds one branch to a graph, or gives None if it doesn't fit."""

from collections.abc import Callable
from dataclasses import replace

from query_graph.branches import VALIDITY, Branch, Sorting, Use, key_hop, key_property, tail
from query_graph.graph import (
    INSTANCES,
    PARENT,
    AlternativeConstraint,
    ChoiceConstraint,
    CompareConstraint,
    Comparison,
    EntityConstraint,
    EventTime,
    Form,
    Hop,
    OrderConstraint,
    Period,
    Quantity,
    QueryGraph,
    RoleConstraint,
    TemporalConstraint,
    Tense,
    TypeConstraint,
    When,
    backward,
)
from query_graph.patterns import is_on_statement, node_of, order_of, starts_broadly
from query_graph.schema import Datatype, Schema, role_datatype, target_datatype

Stage = Callable[[QueryGraph, Branch, Schema], QueryGraph | None]

_NEIGHBOURS = ("P1365", "P1366")  # Replaces, replaced by.
_WHENS = {Use(when): when for when in When}
_COMPARISONS = {Use(comparison): comparison for comparison in Comparison}


def stage_for(branch: Branch) -> Stage:
    """The stage that adds such a branch as a constraint."""
    if branch.use in _WHENS:
        return add_temporal
    if branch.use in _COMPARISONS:
        return add_compare
    if branch.use in (Use.NTH, Use.TOP):
        return add_place
    return add_type if branch.path[:1] == (INSTANCES,) else add_entity


def core_chain(branch: Branch, schema: Schema) -> QueryGraph | None:
    match branch:
        case Branch(str(item), Use.LINK, path) if all(_starts_at_item(h, schema) for h in path):
            is_joined = all(target_datatype(schema, hop) == Datatype.ITEM for hop in path[:-1])
            if is_joined and INSTANCES not in path[1:]:
                return QueryGraph(item, path)
        case Branch(str(item), Use.CHOICE):
            return QueryGraph(None, (), (ChoiceConstraint((item,)),))
    return None


def add_entity(graph: QueryGraph, branch: Branch, schema: Schema) -> QueryGraph | None:
    if branch.anchor in graph.items():
        return None
    match branch:
        case Branch(str(item), Use.CHOICE) if _holds_items(graph, 0, schema):
            choices = [c for c in graph.constraints if isinstance(c, ChoiceConstraint)]
            others = tuple(c for c in graph.constraints if c not in choices)
            items = (*choices[0].items, item) if choices else (item,)
            return replace(graph, constraints=(*others, ChoiceConstraint(items)))
        case Branch(str(item), Use.OR) if graph.chain and graph.chain[0] != INSTANCES:
            return graph.constrained(AlternativeConstraint(item))
        case Branch(str(item), Use.LINK | Use.NOT as use, (hop, *_) as path):
            node = _node(graph, path)
            if node is None or not graph.chain or not _starts_at_item(hop, schema):
                return None
            if use == Use.LINK and graph.hop_to(node) == INSTANCES and node + 1 == len(graph.chain):
                return None  # A query must start from the named item, not from a whole class.
            if use == Use.LINK and _shares_statement(graph.hop_to(node), hop):
                return graph.constrained(RoleConstraint(item, hop.source, node))
            if _holds_items(graph, node, schema) and target_datatype(schema, hop) == Datatype.ITEM:
                return graph.constrained(EntityConstraint(item, hop, node, use == Use.NOT))
    return None


def add_type(graph: QueryGraph, branch: Branch, schema: Schema) -> QueryGraph | None:
    match branch:
        case Branch(str(item), Use.LINK, path) if graph.chain and item not in graph.items():
            node = _node(graph, path)
            if (
                node is not None
                and _holds_items(graph, node, schema)
                and not _is_typed(graph, node)
            ):
                return graph.constrained(TypeConstraint(item, node))
    return None


def _is_typed(graph: QueryGraph, node: int) -> bool:
    types = (c for c in graph.constraints if isinstance(c, TypeConstraint) and c.node == node)
    return graph.hop_to(node) == INSTANCES or any(types)


def add_implied(graph: QueryGraph, branch: Branch | None, schema: Schema) -> QueryGraph | None:
    """Adds a type or entity constraint that no name spells out, as "brother" implies male."""
    if branch is None:
        return graph
    match branch:
        case Branch(str(item), Use.LINK, (hop,)) if graph.chain == (INSTANCES,) != (hop,):
            return graph.constrained(EntityConstraint(item, hop))  # Too broad to be the topic.
    return stage_for(branch)(graph, branch, schema)


def add_temporal(graph: QueryGraph, branch: Branch, schema: Schema) -> QueryGraph | None:
    node = _keyed_node(graph, branch.path, schema, Datatype.TIME)
    if node is None or not (graph.chain or isinstance(branch.anchor, Period)):
        return None
    time: Period | EventTime
    match branch.anchor, branch.reference:
        case Period() as period, _:
            time = period
        case str(item), str(reference) if schema.datatype(reference) == Datatype.TIME:
            time = EventTime(item, None if reference == VALIDITY else reference)
        case _:
            return None
    property = key_property(branch.path[0])
    return graph.constrained(TemporalConstraint(_WHENS[branch.use], time, property, node))


def add_compare(graph: QueryGraph, branch: Branch, schema: Schema) -> QueryGraph | None:
    other = branch.anchor
    if not isinstance(other, Quantity | str) or other in graph.items():
        return None
    dates = (Datatype.TIME,) if isinstance(other, str) else ()
    node = _keyed_node(graph, branch.path, schema, Datatype.QUANTITY, *dates)
    property = key_property(branch.path[0])
    if node is None or property is None:
        return None
    return graph.constrained(CompareConstraint(property, _COMPARISONS[branch.use], other, node))


def add_order(graph: QueryGraph, sorting: Sorting | None, schema: Schema) -> QueryGraph | None:
    if sorting is None:
        return graph
    node = _keyed_node(graph, sorting.path, schema, Datatype.QUANTITY, Datatype.TIME, Datatype.ITEM)
    if node is None:
        return None
    property = key_property(sorting.path[0])
    counts = schema.datatype(sorting.path[0].property) == Datatype.ITEM
    return graph.constrained(OrderConstraint(property, sorting.descending, node, counts=counts))


def add_place(graph: QueryGraph, branch: Branch, schema: Schema) -> QueryGraph | None:
    """Turns the first of an order into its Nth, or its top k."""
    match graph.constraints[-1:], branch:
        case (OrderConstraint(offset=0, limit=1) as order,), Branch(int(number), use) if number > 1:
            cut = (
                replace(order, offset=number - 1)
                if use == Use.NTH
                else replace(order, limit=number)
            )
            return replace(graph, constraints=(*graph.constraints[:-1], cut))
    return None


def with_form(graph: QueryGraph, form: Form, schema: Schema) -> QueryGraph | None:
    options = sum(len(c.items) for c in graph.constraints if isinstance(c, ChoiceConstraint))
    is_sorted = order_of(graph, 0) is not None
    if graph.chain[:-1] == (INSTANCES,) and not any(map(node_of, graph.constraints)):
        return None  # "The directors of any film" is a walk through millions, and no question.
    if graph.chain == (backward("P17"),) and not graph.constraints:
        return None  # Nor is "anything in France": a noun has been missed.
    is_decidable = bool(graph.chain) or len(graph.constraints) > 1
    fits = {
        Form.LIST: options != 1 and is_decidable,
        Form.COUNT: not options and not is_sorted and _holds_items(graph, 0, schema),
        Form.YES_NO: options <= 1 and is_decidable and not is_sorted,
    }[form]
    if not fits:
        return None
    return graph if form == graph.form else replace(graph, form=form)


def with_tense(graph: QueryGraph, tense: Tense, schema: Schema) -> QueryGraph | None:
    if tense == Tense.BEST:
        return graph
    if not graph.chain or not _has_statement(graph.hop_to(0)):
        return None
    if tense == Tense.EVER and any(map(is_on_statement, graph.constraints)):
        return None  # Those see past statements already.
    return replace(graph, tense=tense)


def _node(graph: QueryGraph, path: tuple[Hop, ...]) -> int | None:
    """Where a path's first hop arrives, if the rest of it runs along the chain."""
    node = len(path) - 1
    return node if node < max(len(graph.chain), 1) and path[1:] == tail(graph, node) else None


def _keyed_node(
    graph: QueryGraph, path: tuple[Hop, ...], schema: Schema, *datatypes: Datatype
) -> int | None:
    """Like `_node`, for a path that starts from a value of one of `datatypes`."""
    node, property = _node(graph, path), path[0].property
    if node is None or path[0] != key_hop(property) or schema.datatype(property) not in datatypes:
        return None
    if property == VALIDITY:
        if graph.chain and graph.hop_to(node).target in _NEIGHBOURS:
            return None  # "Before X" can't both lead to a predecessor and date the statement.
        if starts_broadly(graph) and node + 1 == len(graph.chain):
            return None  # Millions of statements, hardly any of them dated.
        return node if graph.chain and _has_statement(graph.hop_to(node)) else None
    return node if _holds_items(graph, node, schema) else None


def _starts_at_item(hop: Hop, schema: Schema) -> bool:
    source = role_datatype(schema, hop.property, hop.source)
    return source == Datatype.ITEM and hop.property != VALIDITY


def _holds_items(graph: QueryGraph, node: int, schema: Schema) -> bool:
    return not graph.chain or target_datatype(schema, graph.hop_to(node)) == Datatype.ITEM


def _has_statement(hop: Hop) -> bool:
    return hop != INSTANCES and not hop.transitive and hop.property != PARENT


def _shares_statement(crossed: Hop, hop: Hop) -> bool:
    """Two hops into the same role of one property, from different roles, cross one statement."""
    same_end = (hop.property, hop.target) == (crossed.property, crossed.target)
    return same_end and hop.source != crossed.source and _has_statement(crossed)
