"""Published SPARQL to query graphs, so that a data set's gold queries can teach the ranker.

The graph keeps the query's meaning, not its letter: of alternatives only the first remains, a
type always includes its subclasses, and labels, units and a LIMIT without an order are dropped.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from query_graph.graph import SUBJECT, VALUE, ChoiceConstraint, Form, QueryGraph
from query_graph.parse_constraints import GraphBuilder, Step
from query_graph.parse_patterns import (
    Node,
    Pattern,
    UnsupportedQuery,
    is_item,
    is_variable,
    read_pattern,
)
from query_graph.parse_statements import INSTANCE_OF, SUBCLASS_OF, Statement, read_statements

__all__ = ["KIND_PROPERTIES", "UnsupportedQuery", "parse_sparql"]

MAX_HOPS = 2
_CLASS_PROPERTIES = (INSTANCE_OF, SUBCLASS_OF, "P21")  # And sex or gender.
# Their values say what kind of thing the subject is: occupation, position held, genre, rank,
# position played, league of a season.
KIND_PROPERTIES = frozenset((*_CLASS_PROPERTIES, "P106", "P39", "P136", "P410", "P413", "P3450"))
_CHOSEN = "?/chosen"


def parse_sparql(text: str) -> QueryGraph:
    """The graph of a Wikidata query, whose usual prefixes need no declaration.

    Raises `UnsupportedQuery`, with the reason, if there is none.
    """
    pattern = read_pattern(text)
    fixed = {v: values[0] for v, values in pattern.values.items() if v not in pattern.selected}
    statements = read_statements(pattern.triples, fixed)
    # rdflib reorders triples; the text's order makes the choice among equal readings stable.
    statements.sort(key=lambda statement: _text_order(statement, pattern))
    if pattern.form is Form.YES_NO:
        attempts = list(_yes_no_answers(statements))
    else:
        answer = _answer(pattern, statements)
        attempts = [(statements, answer, tuple(pattern.values.get(answer, ())))]
    failure = None
    for facts, answer, choices in attempts:
        for chain in _chains(facts, answer, bool(choices)):
            try:
                graph = GraphBuilder(pattern, facts, chain, answer).build()
            except UnsupportedQuery as error:
                failure = failure or error
            else:
                return graph.constrained(ChoiceConstraint(choices)) if choices else graph
    raise failure or UnsupportedQuery(f"no item within {MAX_HOPS} hops of the answer")


def _text_order(statement: Statement, pattern: Pattern) -> list[int]:
    ids = [*filter(is_item, statement.roles.values()), statement.property]
    return [pattern.ids.index(id_) for id_ in ids if id_ in pattern.ids]


def _variables(statements: Sequence[Statement]) -> list[Node]:
    nodes = (node for statement in statements for node in statement.roles.values())
    return list(dict.fromkeys(filter(is_variable, nodes)))


def _answer(pattern: Pattern, statements: Sequence[Statement]) -> Node:
    """The one selected variable, beside which labels and the sort key may stand."""
    variables = _variables(statements)
    selected = variables if pattern.selected == ["*"] else pattern.selected
    unlabelled = (v if v in variables else v.removesuffix("Label") for v in selected)
    answers = [v for v in dict.fromkeys(unlabelled) if v in variables]
    if len(answers) > 1:
        answers = [v for v in answers if v != pattern.order and v not in pattern.optional]
    if not answers:
        raise UnsupportedQuery("the answer is not a statement's subject, value or qualifier")
    if len(answers) > 1:
        raise UnsupportedQuery("several answer columns")
    if not all(map(is_item, pattern.values.get(answers[0], ()))):
        raise UnsupportedQuery("a choice among values that are not items")
    return answers[0]


def _yes_no_answers(
    statements: list[Statement],
) -> Iterator[tuple[list[Statement], Node, tuple[str, ...]]]:
    """The nodes that an ASK query may be about, the most natural first.

    "Is A the P of B?" is about A; "Is B's P over 5?" about B; "Has B a P?" about the value.
    """
    values = [s.roles.get(VALUE, "") for s in reversed(statements) if not _is_description(s)]
    subjects = [s.roles.get(SUBJECT, "") for s in statements]
    for node in dict.fromkeys([*filter(is_item, values), *values, *subjects]):
        if is_variable(node):
            yield statements, node, ()
        elif is_item(node):
            opened = [
                replace(s, roles={r: _CHOSEN if n == node else n for r, n in s.roles.items()})
                for s in statements
            ]
            yield opened, _CHOSEN, (node,)


def _is_description(statement: Statement) -> bool:
    """Whether it says what kind of thing is meant, as "female" in "a female president"."""
    unnamed = is_variable(statement.roles.get(SUBJECT))
    return statement.property == INSTANCE_OF or (unnamed and statement.property in KIND_PROPERTIES)


def _chains(statements: list[Statement], answer: Node, has_choice: bool) -> list[list[Step]]:
    """The paths from an item to the answer, the best core chain first."""
    chains = sorted(_paths(statements, answer, MAX_HOPS), key=_preference)
    return [*chains, []] if has_choice else chains


def _paths(statements: list[Statement], end: Node, hops: int) -> Iterator[list[Step]]:
    for statement in statements:
        others = [other for other in statements if other is not statement]
        for target in (role for role, node in statement.roles.items() if node == end):
            for source, start in statement.roles.items():
                step = Step(statement, source, target)
                if is_item(start):
                    yield [step]
                elif is_variable(start) and start != end and hops > 1:
                    yield from ([*path, step] for path in _paths(others, start, hops - 1))


def _preference(chain: list[Step]) -> tuple[bool | int, ...]:
    """Smaller is better: a named topic, then one whose statement is qualified, then a subject."""
    statement, source, _ = chain[0]
    return (
        source == VALUE and statement.property in _CLASS_PROPERTIES,
        statement.roles.keys() <= {SUBJECT, VALUE},
        source == VALUE and statement.property in KIND_PROPERTIES,
        len(chain),
        source != SUBJECT,
        source != VALUE,
    )
