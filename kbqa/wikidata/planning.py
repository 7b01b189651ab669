"""Keeps a query off a hub's incoming edges where a class offers a smaller way in."""

from kbqa.wikidata.kb import KnowledgeBase
from query_graph import terms, triples
from query_graph.graph import INSTANCES, EntityConstraint, QueryGraph, Tense, TypeConstraint
from query_graph.patterns import NODES, Patterns, block, starts_broadly
from query_graph.schema import Schema

_SMALL_CLASS = 3000


def from_the_smaller_side(kb: KnowledgeBase, query: str, graph: QueryGraph, schema: Schema) -> str:
    """For "volcanoes in France", checks each volcano instead of each thing in France.

    Oxigraph has no statistics to choose by. Finding the class's size takes one round trip.
    """
    if not graph.topic or not starts_broadly(graph) or graph.chain[0] == INSTANCES:
        return query
    node, hop = len(graph.chain) - 1, graph.chain[0]
    classes = [
        c.item for c in graph.constraints if isinstance(c, TypeConstraint) and c.node == node
    ]
    edge = triples.direct(terms.item(graph.topic), hop, NODES[node])
    has_other_start = any(isinstance(c, EntityConstraint) for c in graph.constraints)
    if not classes or hop.transitive or has_other_start or edge not in query:
        return query
    members = Patterns(QueryGraph(classes[0], (INSTANCES,), tense=Tense.EVER), schema).lines()
    beyond = block("SELECT ?x WHERE", members, f"LIMIT 1 OFFSET {_SMALL_CLASS}")
    if kb.select(terms.with_prefixes("\n".join(beyond))):
        return query
    return query.replace(edge, f"FILTER EXISTS {{ {edge} }}")
