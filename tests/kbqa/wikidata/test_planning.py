import pytest

from kbqa.wikidata import planning
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.execution import execute
from query_graph.graph import Form, QueryGraph, TypeConstraint, backward
from query_graph.schema import Datatype
from query_graph.sparql import to_sparql

SOUTH_AMERICAN = QueryGraph("Q18", (backward("P30"),), (TypeConstraint("Q6256"),), Form.COUNT)


class Schema:
    @staticmethod
    def datatype(property):
        return Datatype.ITEM


@pytest.mark.parametrize(("small", "starts_from_class"), [(3000, True), (10, False)])
def test_only_a_small_class_is_the_start(monkeypatch, small, starts_from_class):
    monkeypatch.setattr(planning, "_SMALL_CLASS", small)
    kb, query = open_kb("sample"), to_sparql(SOUTH_AMERICAN, Schema)
    planned = planning.from_the_smaller_side(kb, query, SOUTH_AMERICAN, Schema)
    assert ("FILTER EXISTS { ?x wdt:P30 wd:Q18 . }" in planned) == starts_from_class
    assert [answer.value for answer in execute(kb, SOUTH_AMERICAN, Schema).answers] == [12]
