"""Where a wrong or missing answer arose."""

from collections.abc import Iterator
from enum import StrEnum

from eval.cases import Case
from eval.graphs import gold_graph, named_items, relations
from eval.values import Values, value_set
from kbqa.errors import KBError
from kbqa.ranker.parse import Parse
from kbqa.reader import Reader
from kbqa.result import Result, Status
from kbqa.verdict import MAX_READINGS
from kbqa.wikidata.execution import execute, probe
from query_graph.graph import Form, QueryGraph


class Miss(StrEnum):
    MISSING_DATA = "missing data"
    LINKING = "linking"
    GENERATION = "generation"
    RANKING = "ranking"
    DECLINED = "declined"
    ERROR = "error"
    UNKNOWN = "unknown"


def is_right(given: Values, expected: Values | None, published: Values | None) -> bool:
    """Where the gold query finds nothing, no answer is right, and so are published ones."""
    if expected is None:
        return given == published
    return given == expected if expected else given <= (published or frozenset())


def find_miss(
    reader: Reader, case: Case, result: Result, parse: Parse | None, expected: Values | None
) -> Miss | None:
    """The first stage after which the answer was out of reach. None if nothing was missed."""
    given = value_set(answer.value for answer in result.answers)
    wanted = case.published if expected is None else expected
    if result.status == Status.ERROR or parse is None:
        return Miss.ERROR
    if wanted is None:
        return None
    if is_right(given, expected, case.published):
        is_whole = given == case.published if case.published is not None else bool(given)
        return None if is_whole or not (case.sparql or case.published) else Miss.MISSING_DATA
    gold = gold_graph(case.sparql)
    try:
        if any(_right_readings(reader, parse, gold, wanted)):
            return Miss.DECLINED if result.status == Status.NOT_UNDERSTOOD else Miss.RANKING
    except KBError:
        return Miss.UNKNOWN
    if not case.sparql or (expected is None and gold is None):
        # With nothing to find, the fault is to have trusted any reading.
        return Miss.UNKNOWN if wanted else Miss.RANKING
    if gold and not named_items(gold) <= _candidates(parse):
        return Miss.LINKING
    # Without the gold query's result, the KB may as well have lacked the answer.
    return Miss.UNKNOWN if expected is None else Miss.GENERATION


def _right_readings(
    reader: Reader, parse: Parse, gold: QueryGraph | None, wanted: Values
) -> Iterator[QueryGraph]:
    """Those that return what is wanted. A yes, a no or nothing can be right by chance."""
    kb, schema = reader.kb, reader.relations
    graphs = [reading.graph for reading in parse.readings[:MAX_READINGS]]
    with kb.deadline():
        for graph, has_result in zip(graphs, probe(kb, graphs, schema), strict=True):
            if has_result != bool(wanted):
                continue
            if (graph.form == Form.YES_NO or not wanted) and not _resembles(graph, gold):
                continue
            if not wanted or wanted == value_set(
                a.value for a in execute(kb, graph, schema).answers
            ):
                yield graph


def _resembles(graph: QueryGraph, gold: QueryGraph | None) -> bool:
    if gold is None:
        return False
    return relations(graph) == relations(gold) and named_items(gold) <= set(graph.items())


def _candidates(parse: Parse) -> set[str]:
    """Every item that a name in some reading may denote, or that a reading implies."""
    return {
        item
        for reading in parse.readings
        for items in (reading.graph.items(), *(mention.links for mention, _ in reading.used))
        for item in items
    }
