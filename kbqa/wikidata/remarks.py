"""What a KB says besides a query's values: that there is none, that it is unknown, or that an
item on the way has been merged into another. These ride along with the query, in one request.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import count

from kbqa.wikidata.unions import without_prefixes
from query_graph import terms
from query_graph.branches import Use, branches
from query_graph.graph import INSTANCES, SUBJECT, VALUE, Hop, QueryGraph, Tense
from query_graph.patterns import ANSWER, Patterns, is_on_statement
from query_graph.schema import Datatype, Schema, target_datatype

_NO_VALUE = "http://www.wikidata.org/prop/novalue/"
_UNKNOWN_VALUE = "http://www.wikidata.org/.well-known/genid/"
_TRIPLE = re.compile(r"(\S+) (\(?(?:wdt|ps|pq):[\w:|]+\)?) (\S+) \.")


class Remark(StrEnum):
    NO_VALUE = "none"
    UNKNOWN_VALUE = "unknown"
    REDIRECT = "redirect"


def remark_queries(graph: QueryGraph, schema: Schema) -> list[str]:
    """Each gives a row with its `?remark`, if the KB makes it."""
    return [
        f'SELECT ("{remark}" AS ?remark) WHERE {{ {pattern} }} LIMIT 1'
        for remark, pattern in (*_absences(graph), *_redirects(graph, schema))
    ]


def through_redirects(query: str, graph: QueryGraph, schema: Schema) -> str:
    """The graph's `query`, in which a statement that points to a merged item points to its heir.

    Bots soon repair such statements, so this slower form is used only where one has been seen.
    """
    hops = (hop for branch in branches(graph) for hop in branch.path if hop != INSTANCES)
    crossed = {id for hop in hops for id in (hop.property, *hop.qualifiers())}
    followed = {id for id in crossed if schema.datatype(id) == Datatype.ITEM}
    numbers = count(1)

    def follow(triple: re.Match[str]) -> str:
        subject, link, value = triple.groups()
        if followed.isdisjoint(terms.ID.findall(link)):
            return triple[0]
        old = f"?merged{next(numbers)}"
        either = f"{{ {triple[0]} }} UNION {{ {subject} {link} {old} . {old} owl:sameAs {value} }}"
        return f"{either} FILTER NOT EXISTS {{ {value} owl:sameAs {old}into }}"

    return terms.with_prefixes(_TRIPLE.sub(follow, without_prefixes(query)))


def _absences(graph: QueryGraph) -> Iterator[tuple[Remark, str]]:
    if not graph.topic or graph.chain != (Hop(property := graph.chain[0].property),):
        return
    topic = terms.item(graph.topic)
    if not any(map(is_on_statement, graph.constraints)):  # "None" is said of today.
        yield Remark.NO_VALUE, f"{topic} a <{_NO_VALUE}{property}>"
    if not graph.constraints:
        is_unknown = f'isBlank(?value) || STRSTARTS(STR(?value), "{_UNKNOWN_VALUE}")'
        link = terms.name("wdt", property)
        yield Remark.UNKNOWN_VALUE, f"{topic} {link} ?value FILTER({is_unknown})"


def _redirects(graph: QueryGraph, schema: Schema) -> Iterator[tuple[Remark, str]]:
    """Looks only where the search is narrow: along outgoing edges, and at a name's old ids."""
    for branch in branches(graph):
        anchor, path = branch.anchor, branch.path
        if branch.use not in (Use.LINK, Use.NOT) or not isinstance(anchor, str):
            continue
        if path[0].source != SUBJECT and path[0] != INSTANCES:
            role = path[0].source
            link = terms.name("wdt", path[0].property) if role == VALUE else terms.name("pq", role)
            yield Remark.REDIRECT, f"?old owl:sameAs {terms.item(anchor)} . ?from {link} ?old"
        for length, hop in enumerate(path, 1):
            if hop.source != SUBJECT or target_datatype(schema, hop) != Datatype.ITEM:
                break
            sees_past = graph.tense == Tense.EVER or any(map(is_on_statement, graph.constraints))
            walk = QueryGraph(anchor, path[:length], tense=Tense.EVER if sees_past else Tense.BEST)
            lines = " ".join(Patterns(walk, schema).lines())
            is_item = f'STRSTARTS(STR(?heir), "{terms.ENTITY}")'
            yield Remark.REDIRECT, f"{lines} {ANSWER} owl:sameAs ?heir FILTER({is_item})"
