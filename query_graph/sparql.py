"""Query graphs as SPARQL: the query that users see, and the ones that kbqa runs for it."""

from collections.abc import Sequence
from dataclasses import replace

from query_graph import terms
from query_graph.graph import (
    INSTANCES,
    ChoiceConstraint,
    CompareConstraint,
    Comparison,
    Form,
    Hop,
    QueryGraph,
    TemporalConstraint,
)
from query_graph.patterns import ANSWER, Patterns, block, order_of, sorted_select
from query_graph.schema import Schema

MAX_ANSWERS = 1000
_PROBED_EDGES = 400  # A rival reading is not worth a walk through a hub's millions.

# An "unknown value" is a blank node in Wikidata's dumps, and one of these IRIs in its services.
_KNOWN = (
    f"FILTER(!isBlank({ANSWER}) && "
    f'!STRSTARTS(STR({ANSWER}), "http://www.wikidata.org/.well-known/genid/"))'
)
_OPPOSITE = {
    Comparison.GREATER: Comparison.AT_MOST,
    Comparison.LESS: Comparison.AT_LEAST,
    Comparison.AT_LEAST: Comparison.LESS,
    Comparison.AT_MOST: Comparison.GREATER,
}


def to_sparql(graph: QueryGraph, schema: Schema) -> str:
    """The graph as a portable query whose one column holds the answers."""
    lines = Patterns(graph, schema).lines()
    match graph.form:
        case Form.YES_NO:
            return _query(block("ASK", lines))
        case Form.COUNT:
            return _query(block(f"SELECT (COUNT(DISTINCT {ANSWER}) AS ?count) WHERE", lines))
        case Form.LIST:
            return _query(_select(graph, ANSWER, lines))


def answers_query(graph: QueryGraph, schema: Schema, languages: Sequence[str]) -> str:
    """A list's answers, with what it takes to show them.

    That is `?precision` for dates, `?unit` for quantities, and `?label0`, `?label1`... for the
    item or the unit in each of `languages`.
    """
    patterns = Patterns(graph, schema)
    lines, details = patterns.lines(), patterns.value_details()
    columns = f"{ANSWER} ?precision ?unit" if details else ANSWER
    found = block("", _select(graph, columns, lines + details, keyed=True))
    if details:  # An unbound ?unit would match every label in the KB.
        found.append("BIND(COALESCE(?unit, wd:Q199) AS ?named)")
    labels = [
        f"OPTIONAL {{ {'?named' if details else ANSWER} rdfs:label ?label{n} . "
        f"FILTER(LANG(?label{n}) = {terms.language(code)}) }}"
        for n, code in enumerate(languages)
    ]
    return _query(block("SELECT * WHERE", found + labels))


def probe_query(graphs: Sequence[QueryGraph], schema: Schema) -> str:
    """Which graphs the KB can answer: for each that it can, its index `?n` and some match `?x`."""
    probes = [(n, Patterns(g, schema, _PROBED_EDGES).lines()) for n, g in enumerate(graphs)]
    denials = [
        (n, grounds)
        for n, graph in enumerate(graphs)
        if graph.form == Form.YES_NO and (grounds := _grounds_for_no(graph, schema))
    ]
    return _any_of(probes + denials)


def yes_no_query(graph: QueryGraph, schema: Schema) -> str:
    """A row with `?n` 0 if the graph holds, and with 1 if the KB knows enough to deny it."""
    patterns = (Patterns(graph, schema).lines(), _grounds_for_no(graph, schema))
    return _any_of([(n, lines) for n, lines in enumerate(patterns) if lines])


def _grounds_for_no(graph: QueryGraph, schema: Schema) -> list[str]:
    choice = next((c for c in graph.constraints if isinstance(c, ChoiceConstraint)), None)
    if choice is None:  # "Has X a child?" The KB may merely not know of one.
        return []
    match graph.constraints:
        case (_, TemporalConstraint(property=str(property))) if not graph.chain:
            return Patterns(QueryGraph(choice.items[0], (Hop(property),)), schema).lines()
    if not graph.chain:  # "Is A taller than B?" is false if the opposite is true.
        opposite = tuple(
            replace(c, comparison=_OPPOSITE[c.comparison])
            if isinstance(c, CompareConstraint)
            else c
            for c in graph.constraints
        )
        return Patterns(replace(graph, constraints=opposite), schema).lines()
    if graph.chain == (INSTANCES,):
        return Patterns(QueryGraph(choice.items[0], (Hop("P31"),)), schema).lines()
    # Only a rival of the same kind denies: a birthplace of Ulm says nothing against Germany.
    others = tuple(c for c in graph.constraints if c != choice)
    rival = f"{ANSWER} wdt:P31 ?kind . {terms.item(choice.items[0])} wdt:P31 ?kind ."
    lines = Patterns(replace(graph, constraints=others), schema).lines()
    return [*lines, f"FILTER EXISTS {{ {rival} }}"]


def _select(graph: QueryGraph, columns: str, lines: list[str], keyed: bool = False) -> list[str]:
    lines = [*lines, _KNOWN]
    if order := order_of(graph, 0):
        return sorted_select(columns, lines, order, keyed)
    return block(f"SELECT DISTINCT {columns} WHERE", lines, f"LIMIT {MAX_ANSWERS}")


def _any_of(patterns: Sequence[tuple[int, list[str]]]) -> str:
    union: list[str] = []
    for n, lines in patterns:
        union += block(
            "UNION" if union else "", block(f"SELECT ({n} AS ?n) {ANSWER} WHERE", lines, "LIMIT 1")
        )
    return _query(block(f"SELECT ?n {ANSWER} WHERE", union))


def _query(lines: list[str]) -> str:
    return terms.with_prefixes("\n".join(lines))
