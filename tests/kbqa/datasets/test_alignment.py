import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbqa.datasets.alignment import align
from kbqa.datasets.names import Names
from kbqa.datasets.readers import GoldQuestion
from query_graph.graph import EntityConstraint, Hop, QueryGraph, TypeConstraint, backward

ONE_HOP = QueryGraph("Q1", (Hop("P19"),))


def named(question, names, graph=ONE_HOP, **annotations):
    spans = align(GoldQuestion(question, graph, "test", **annotations), names)
    return spans and {item: question[start:end] for item, (start, end) in spans.items()}


@pytest.mark.parametrize(
    ("marked", "names"),
    [
        ("where was [ada lovelace] born?", Names("Ada Lovelace")),
        ("who was [Lovelace]'s father?", Names("Ada Lovelace")),
        ("who was [Ada Lovelace]’s father?", Names("Ada Lovelace")),
        ("who founded [mcdonald's]?", Names("McDonald's")),
        ("where was [ada lovelase] born?", Names("Ada Lovelace", ("Ada",))),
        ("where was [ada king lovelace] born?", Names("Ada Lovelace")),
        ("where did [emile zola] die", Names("Émile Zola")),
        ("where did [cs lewis] die", Names("C. S. Lewis")),
        ("where did [fdr] die", Names("Franklin D. Roosevelt")),
        ("who coaches the [ny jets]?", Names("New York Jets")),
        ("who designed [C++]?", Names("C++")),
        ("who leads the [U.S.] today?", Names("United States", ("U.S.",))),
        ("what do [egyptians] speak?", Names("Egypt")),
        ("what do the [dutch] speak?", Names("Netherlands", demonyms=("Dutch",))),
        ("where is the [gambia]?", Names("The Gambia", demonyms=("Gambian",))),
        ("who wrote [the hobbit]?", Names("The Hobbit", ("Hobbit",))),
        ("what is spoken in [india]?", Names("India", ("IN",))),
        ("the parent company of [Lego]?", Names("Lego", ("The Lego Company",))),
        ("when did [carter] become president?", Names("Jimmy Carter", ("President Carter",))),
    ],
)
def test_the_topic_is_found_as_people_write_it(marked, names):
    start, end = marked.index("["), marked.index("]") - 1
    question = marked.replace("[", "").replace("]", "")
    assert align(GoldQuestion(question, ONE_HOP, "test"), {"Q1": names}) == {"Q1": (start, end)}


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("where was she born?", Names("Ada Lovelace")),
        ("what is spoken in it?", Names("India", ("IN",))),
        ("who is the president of chile?", Names("President of Peru")),
        ("Which television show did Ann host?", Names("Nippon Television")),
    ],
)
def test_a_topic_that_is_not_named_drops_the_question(question, names):
    assert named(question, {"Q1": names}) is None


def test_a_class_may_be_plural_or_implied_and_never_cuts_a_name():
    graph = ONE_HOP.constrained(TypeConstraint("Q2"))
    names = {"Q1": Names("Kansas City"), "Q2": Names("big city")}
    assert named("cities near kansas city", names, graph) == {"Q1": "kansas city", "Q2": "cities"}
    assert named("what is near kansas city", names, graph) == {"Q1": "kansas city"}


def test_a_second_proper_name_must_be_there():
    graph = ONE_HOP.constrained(EntityConstraint("Q2", backward("P27")))
    names = {"Q1": Names("Paris"), "Q2": Names("Chile")}
    assert named("which chileans died in paris", names, graph) == {"Q1": "paris", "Q2": "chileans"}
    assert named("who died in paris", names, graph) is None


def test_a_word_of_kinship_does_not_name_the_gender():
    graph = ONE_HOP.constrained(EntityConstraint("Q6581097", backward("P21")))
    names = {"Q1": Names("Ann Lee"), "Q6581097": Names("male")}
    found = named("who is ann lee's brother", names, graph, mentions={"Q6581097": ["brother"]})
    assert found == {"Q1": "ann lee"}


def test_published_mentions_stand_in_for_the_kb_unless_badly_cut():
    question = "where is el dorado"
    assert named(question, {}) is None
    assert named(question, {}, mentions={"Q1": ["El Dorado", question]}) == {"Q1": "el dorado"}
    assert named(question, {}, subject="el dorado") == {"Q1": "el dorado"}


def test_a_gold_query_that_ignores_the_subject_is_dropped():
    names = {"Q1": Names("Lima")}
    assert named("is lima in peru", names, subject="lima") == {"Q1": "lima"}
    assert named("is lima in peru", names, subject="peru") is None


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(max_size=20), st.text(max_size=12), st.text(max_size=12))
def test_spans_lie_in_the_question_and_apart(filler, one, other):
    question = f"{one} {filler} {other}"
    graph = ONE_HOP.constrained(TypeConstraint("Q2"))
    spans = align(GoldQuestion(question, graph, "test"), {"Q1": Names(one), "Q2": Names(other)})
    edges = [edge for span in sorted((spans or {}).values()) for edge in span]
    assert [0, *edges, len(question)] == sorted([0, *edges, len(question)])
