"""Ranks, missing values, redirects, dates, units and labels, the same in every back end."""

from decimal import Decimal

import pytest

from kbqa.wikidata.execution import Outcome, execute, execute_and_probe
from kbqa.wikidata.items import Item, describe
from query_graph.graph import (
    ChoiceConstraint,
    CompareConstraint,
    Comparison,
    Form,
    Hop,
    OrderConstraint,
    Period,
    Quantity,
    QueryGraph,
    TemporalConstraint,
    Tense,
    TypeConstraint,
    When,
    backward,
)
from query_graph.schema import Datatype
from query_graph.sparql import MAX_ANSWERS
from query_graph.terms import ENTITY, with_prefixes
from tests.servers.backends import BACKENDS, kb_holding

BEST = "a wikibase:BestRank; wikibase:rank wikibase:NormalRank"


def born(item, day, precision):
    date = f'"{day}T00:00:00Z"^^xsd:dateTime'
    node = f"[ wikibase:timeValue {date}; wikibase:timePrecision {precision} ]"
    return f"wd:{item} wdt:P569 {date}; p:P569 [ {BEST}; ps:P569 {date}; psv:P569 {node} ] ."


def tall(item, amount, unit, metres):
    def node(amount, unit):
        return f"[ wikibase:quantityAmount {amount}; wikibase:quantityUnit wd:{unit} ]"

    values = (
        f"ps:P2048 {amount}; psv:P2048 {node(amount, unit)}; psn:P2048 {node(metres, 'Q11573')}"
    )
    return f"wd:{item} wdt:P2048 {amount}; p:P2048 [ {BEST}; {values} ] ."


def since(first, last=None):
    times = [("P580", first), ("P582", last)] if last else [("P580", first)]
    return "; ".join(f'pq:{p} "{year}-01-01T00:00:00Z"^^xsd:dateTime' for p, year in times)


MANY = [f"wd:Q{100_000 + n}" for n in range(MAX_ANSWERS + 200)]
GRAPH = with_prefixes(f"""
wd:Q1 wdt:P6 wd:Q11;
    p:P6 [ a wikibase:BestRank; wikibase:rank wikibase:PreferredRank; ps:P6 wd:Q11; {since(2010)} ],
         [ wikibase:rank wikibase:NormalRank; ps:P6 wd:Q12; {since(2000, 2010)} ],
         [ wikibase:rank wikibase:DeprecatedRank; ps:P6 wd:Q13; {since(2000, 2010)} ];
    wdt:P527 wd:Q11, wd:Q12, wd:Q13, wd:Q14, wd:Q15 .
wd:Q11 rdfs:label "Current"@en, "Jetzig"@de, "Any"@mul .
wd:Q12 rdfs:label "Former"@mul .
wd:Q13 rdfs:label "Mistaken"@en .
wd:Q14 rdfs:label "Seulement"@fr .
wd:Q11 wikibase:sitelinks 7 .
<https://www.wikidata.org/wiki/Special:EntityData/Q12> schema:about wd:Q12; wikibase:sitelinks 9 .

wd:Q2 wdt:P22 [] .
wd:Q3 wdt:P22 <http://www.wikidata.org/.well-known/genid/0123abcd> .
wd:Q4 a <http://www.wikidata.org/prop/novalue/P22> .

wd:Q20 wdt:P36 wd:Q6; wdt:P527 wd:Q6, wd:Q7; p:P6 [ ps:P6 wd:Q6; {since(2000, 2010)} ] .
wd:Q21 wdt:P36 wd:Q7 .
wd:Q6 owl:sameAs wd:Q7 .
wd:Q7 rdfs:label "Merged"@en; wdt:P31 wd:Q515; wdt:P22 wd:Q11 .

{born("Q11", "1961-08-04", 11)} {born("Q12", "1961-01-01", 9)} {born("Q13", "-0043-03-15", 11)}
{born("Q14", "-0099-01-01", 9)} {born("Q15", "1970-05-01", 10)}
{tall("Q11", "180.0", "Q174728", "1.8")} {tall("Q12", "1.9", "Q11573", "1.9")}
wd:Q174728 rdfs:label "centimetre"@en .

wd:Q8 wdt:P527 {", ".join(MANY)} .
{" ".join(f"{item} wdt:P2048 {n} ." for n, item in enumerate(MANY))}
""")

RULER, PART, FATHER, BIRTH, HEIGHT = ((Hop(p),) for p in ("P6", "P527", "P22", "P569", "P2048"))
CAPITAL = (Hop("P36"),)
IN_2005 = TemporalConstraint(When.DURING, Period.years(2005))


class Schema:
    def datatype(self, property):
        return {"P569": Datatype.TIME, "P2048": Datatype.QUANTITY}.get(property, Datatype.ITEM)


@pytest.fixture(scope="module", params=[name for name in BACKENDS if name != "file"])
def backend(request):
    return request.param


@pytest.fixture(scope="module")
def kb(backend, tmp_path_factory):
    with kb_holding(GRAPH, backend, tmp_path_factory.mktemp(backend)) as kb:
        yield kb


def answers(kb, *graph, lang="en", **options):
    return execute(kb, QueryGraph(*graph, **options), Schema(), lang).answers


def values(kb, *graph, **options):
    return [answer.value for answer in answers(kb, *graph, **options)]


def test_the_best_rank_now_past_values_for_the_past_and_deprecated_never(kb):
    assert values(kb, "Q1", RULER) == values(kb, "Q1", RULER, tense=Tense.NOW) == ["Q11"]
    assert values(kb, "Q1", RULER, tense=Tense.EVER) == ["Q11", "Q12"]
    assert values(kb, "Q1", RULER, (IN_2005,)) == ["Q12"]


def test_labels_fall_back_to_mul_then_english_then_the_id(kb):
    labels = {answer.value: answer.label for answer in answers(kb, "Q1", PART, lang="de")}
    assert labels == {
        "Q11": "Jetzig",
        "Q12": "Former",
        "Q13": "Mistaken",
        "Q14": "Q14",
        "Q15": "Q15",
    }
    assert describe(kb, ["Q11"], "es")["Q11"].label == "Any"
    assert describe(kb, ["Q11"], "de-at")["Q11"].label == "Jetzig"


def test_sitelinks_are_read_from_the_item_or_from_a_dumps_data_node(kb):
    assert [item.sitelinks for _, item in sorted(describe(kb, ["Q11", "Q12"], "en").items())] == [
        7,
        9,
    ]


@pytest.mark.parametrize(
    ("item", "absence", "count", "is_q11"),
    [
        ("Q2", "the KB says that it is unknown", [1], []),
        ("Q3", "the KB says that it is unknown", [1], []),
        ("Q4", "the KB says that there is none", [0], [False]),
        ("Q1", None, [], []),
    ],
    ids=["blank", "genid", "no value", "no statement"],
)
def test_unknown_none_and_unsaid_are_three_things(kb, item, absence, count, is_q11):
    assert execute(kb, QueryGraph(item, FATHER), Schema()) == Outcome((), absence=absence)
    assert values(kb, item, FATHER, form=Form.COUNT) == count
    assert values(kb, item, FATHER, (ChoiceConstraint(("Q11",)),), Form.YES_NO) == is_q11


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (QueryGraph("Q20", CAPITAL), ["Q7"]),
        (QueryGraph("Q20", CAPITAL, (TypeConstraint("Q515"),)), ["Q7"]),
        (QueryGraph("Q20", CAPITAL + FATHER), ["Q11"]),
        (QueryGraph("Q20", RULER, (IN_2005,)), ["Q7"]),
        (QueryGraph("Q7", (backward("P36"),)), ["Q20", "Q21"]),
        (QueryGraph("Q20", PART, form=Form.COUNT), [1]),
    ],
    ids=["answer", "typed", "middle", "past", "incoming", "count"],
)
def test_redirects_are_followed_by_the_answer_and_by_its_sparql(kb, graph, expected):
    outcome = execute(kb, graph, Schema())
    assert [answer.value for answer in outcome.answers] == expected
    shown = [term.value for row in kb.select(outcome.sparql) for term in row.values()]
    assert sorted(entity.removeprefix(ENTITY).removesuffix(".0") for entity in shown) == [
        str(value) for value in expected
    ]


def test_rivals_share_the_request_but_not_the_answer(kb):
    rivals = [QueryGraph("Q1", FATHER), QueryGraph("Q7", FATHER)]
    unsaid = QueryGraph("Q1", FATHER, (ChoiceConstraint(("Q11",)),), Form.YES_NO)
    for graph in (QueryGraph("Q20", CAPITAL), QueryGraph("Q1", PART, form=Form.COUNT), unsaid):
        alone = execute(kb, graph, Schema())
        outcome, found = execute_and_probe(kb, graph, rivals, Schema(), "en")
        assert (outcome, list(found)) == (alone, [1])


def test_a_merged_id_stands_for_its_target(kb):
    assert [answer.label for answer in answers(kb, "Q20", CAPITAL)] == ["Merged"]
    assert values(kb, "Q20", CAPITAL, (ChoiceConstraint(("Q7",)),), Form.YES_NO) == [True]
    assert describe(kb, ["Q6"], "en") == {"Q6": Item("Q7", "Merged", classes=["Q515"])}


@pytest.mark.parametrize(
    ("item", "value", "label"),
    [
        ("Q11", "1961-08-04", "4 August 1961"),
        ("Q15", "1970-05", "May 1970"),
        ("Q12", "1961", "1961"),
        ("Q13", "-0043-03-15", "15 March 44 BCE"),
    ],
)
def test_dates_have_their_precision(kb, item, value, label):
    assert [(a.value, a.label) for a in answers(kb, item, BIRTH)] == [(value, label)]


def test_dates_before_the_common_era_sort_and_filter(kb, backend):
    if backend == "virtuoso":
        pytest.skip("Virtuoso 7.2.5 takes every date BCE for later than every date CE")
    before_50_bce = TemporalConstraint(When.BEFORE, Period.years(-49), "P569")
    assert values(kb, "Q1", PART, (OrderConstraint("P569", False, limit=2),)) == ["Q14", "Q13"]
    assert values(kb, "Q1", PART, (before_50_bce,)) == ["Q14"]


def test_amounts_keep_their_unit_and_compare_in_si(kb):
    over = CompareConstraint("P2048", Comparison.GREATER, Quantity(Decimal("1.85"), si=True))
    assert [(a.value, a.unit) for a in answers(kb, "Q11", HEIGHT)] == [(180, "centimetre")]
    assert values(kb, "Q1", PART, (OrderConstraint("P2048", True),)) == ["Q12"]
    assert values(kb, "Q1", PART, (over,)) == ["Q12"]


def test_a_long_answer_says_it_is_cut_but_is_counted_and_sorted_whole(kb):
    outcome = execute(kb, QueryGraph("Q8", PART), Schema())
    assert (len(outcome.answers), outcome.truncated) == (MAX_ANSWERS, True)
    assert values(kb, "Q8", PART, form=Form.COUNT) == [len(MANY)]
    top = values(kb, "Q8", PART, (OrderConstraint("P2048", True, limit=3),))
    assert top == [item.removeprefix("wd:") for item in MANY[:-4:-1]]
