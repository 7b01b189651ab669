"""What a reading has in common with a gold query."""

from dataclasses import replace

from query_graph.branches import Use, branches, sorting
from query_graph.graph import INSTANCES, VALUE, Hop, QueryGraph
from query_graph.parse import KIND_PROPERTIES, UnsupportedQuery, parse_sparql

Path = tuple[Hop, ...]


def gold_graph(sparql: str | None) -> QueryGraph | None:
    """None if there is no query, or no query graph can express it."""
    try:
        return parse_sparql(sparql) if sparql else None
    except UnsupportedQuery:
        return None


def named_items(graph: QueryGraph) -> set[str]:
    """The items that the question has to name. A kind of thing can be implied."""
    return {
        branch.anchor
        for branch in branches(graph)
        if isinstance(branch.anchor, str)
        and (branch.anchor == graph.topic or not _is_from_kind(branch.path))
    }


def relations(graph: QueryGraph) -> set[Path]:
    """Each directed path to the answer from an item, a date, an amount or the sort key.

    Type constraints are left out: they all have the same relation.
    """
    paths = [
        branch.path
        for branch in branches(graph)
        if branch.path[:1] != (INSTANCES,) or branch.use != Use.LINK or branch.anchor == graph.topic
    ]
    if order := sorting(graph):
        paths.append(order.path)
    return {plain(path) for path in paths if path}


def plain(path: Path) -> Path:
    """One step or several, the relation is the same."""
    return tuple(replace(hop, transitive=False) for hop in path)


def _is_from_kind(path: Path) -> bool:
    return bool(path) and path[0].source == VALUE and path[0].property in KIND_PROPERTIES
