import os
import re
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from kbqa.linking.literals import find_literals
from kbqa.linking.question import Question
from kbqa.training.synthetic import synthetic_examples
from kbqa.training.synthetic.facts import Facts
from kbqa.training.synthetic.phrase import GENDERS, Phrase, Unfit, extended, naming, to_example
from kbqa.training.synthetic.phrasebook import load_phrasebook
from kbqa.training.synthetic.predicates import Predicate, asked, finite, inverted
from kbqa.training.synthetic.writer import Writer
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.execution import probe
from kbqa.wikidata.properties import read_properties
from query_graph.graph import (
    ChoiceConstraint,
    CompareConstraint,
    EntityConstraint,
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
)
from query_graph.patterns import COUNTRY
from query_graph.schema import Datatype

COUNT = 2000


@pytest.fixture(scope="module")
def kb(sample_store):
    return open_kb(str(sample_store))


@pytest.fixture(scope="module")
def examples(kb):
    return synthetic_examples(kb, COUNT, seed=0)


@pytest.fixture(scope="module")
def read(examples):
    return [example for example in examples if example.graph]


@pytest.fixture
def writer(kb):
    return Writer(load_phrasebook(), Facts(kb), Random(0))


class Schema:
    def __init__(self, kb):
        self._datatypes = {property.id: property.datatype for property in read_properties(kb)}

    def datatype(self, property):
        return self._datatypes.get(property, Datatype.ITEM)


def without_names(example):
    text = example.question
    for start, end in sorted(example.spans.values(), reverse=True):
        text = f"{text[:start]}X{text[end:]}"
    return text


def test_gives_as_many_distinct_questions_as_asked(examples):
    assert len({example.question.lower() for example in examples}) == COUNT
    assert {example.source for example in examples} == {"synthetic"}


def test_the_seed_alone_decides_the_questions(kb, examples, sample_store):
    program = (
        "import sys; from kbqa.wikidata.connect import open_kb;"
        "from kbqa.training.synthetic import synthetic_examples;"
        "print(ascii(synthetic_examples(open_kb(sys.argv[1]), 200, 0)));"
        "assert 'torch' not in sys.modules"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", program, str(sample_store)],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        text=True,
    )
    assert printed.strip() == ascii(examples[:200])
    assert synthetic_examples(kb, 20, seed=1) != examples[:20]


def test_a_kb_without_facts_gives_no_readings(tmp_path):
    path = tmp_path / "bare.nt"
    path.write_text(
        '<http://www.wikidata.org/entity/Q1> <http://www.w3.org/2000/01/rdf-schema#label> "a"@en .'
    )
    examples = synthetic_examples(open_kb(str(path)), 1000, seed=0)
    assert len(examples) < 100
    assert all(example.graph is None for example in examples)


def test_covers_the_grammar(examples, read):
    graphs = [example.graph for example in read]
    assert {graph.form for graph in graphs} == set(Form)
    assert {graph.tense for graph in graphs} == set(Tense)
    assert {len(graph.chain) for graph in graphs} == {0, 1, 2}
    kinds = Counter(type(constraint) for graph in graphs for constraint in graph.constraints)
    assert len(kinds) == 8
    assert min(kinds.values()) >= 10
    assert 0.02 < 1 - len(read) / len(examples) < 0.07


def test_no_markup_is_left(examples):
    for example in examples:
        assert not re.search(r"[][{}()|⟦⟧¦]|  | ,", example.question), example.question


def test_every_item_but_an_implied_one_has_a_span_of_whole_words(read):
    for example in read:
        items = set(example.graph.items())
        assert items - {*GENDERS.values(), COUNTRY} <= example.spans.keys() <= items, example
        padded = f" {example.question} "
        for start, end in example.spans.values():
            assert padded[start] in ' "', example
            assert re.match(r"s?\W", padded[end + 1 :]), example  # "Obamas" for "Obama's".


def test_the_numbers_in_the_graph_are_those_in_the_question(read):
    for example in read:
        literals = find_literals(Question.parse(without_names(example)))
        meant = []
        for constraint in example.graph.constraints:
            match constraint:
                case TemporalConstraint(time=Period() as period):
                    meant.append(any(literal.period == period for literal in literals))
                case CompareConstraint(other=Quantity(amount, si)):
                    (written,) = (literal.quantity for literal in literals)
                    is_close = float(written.amount) == pytest.approx(float(amount), rel=1e-3)
                    meant.append(is_close and written.si == si)
                case OrderConstraint(offset=offset, limit=limit) if offset + limit > 1:
                    meant.append(any(literal.place == offset + limit for literal in literals))
        assert meant == [True] * len(literals), example


def test_a_constraint_on_the_statement_leaves_the_tense_alone(read):
    for example in read:
        for constraint in example.graph.constraints:
            match constraint:
                case TemporalConstraint(property=None, node=0) | OrderConstraint(None, node=0):
                    assert example.graph.tense == Tense.BEST, example


def test_a_yes_no_question_has_one_candidate_at_most_and_a_choice_several(read):
    for example in read:
        choices = [c.items for c in example.graph.constraints if isinstance(c, ChoiceConstraint)]
        allowed = ([], [1]) if example.graph.form == Form.YES_NO else ([], [2], [3])
        assert [len(items) for items in choices] in allowed


def test_questions_are_made_of_real_facts(kb, read):
    """Times and numbers are drawn freely; what is said of names must hold."""
    factual = [
        example
        for example in read
        if example.graph.form == Form.LIST
        and example.graph.tense == Tense.BEST
        and all(
            isinstance(c, EntityConstraint | TypeConstraint | RoleConstraint)
            for c in example.graph.constraints
        )
    ]
    schema = Schema(kb)
    assert len(factual) > COUNT / 3
    assert [e.question for e in factual if probe(kb, [e.graph], schema) != [True]] == []


def test_the_phrasebook_refers_only_to_what_it_defines(writer):
    book = writer.book
    for relation in book.all_relations:
        for name in (*relation.of, *relation.to):
            assert book.kinds_named([name]), name
        for clause in (*relation.says, *relation.said):
            for _ in range(10):
                verb = writer.vary(clause).split()[0]
                assert verb in ("is", "was", *book.verbs), clause
        for template in (*relation.ask, *relation.described):
            for _ in range(10):
                assert writer.vary(template).count("{x}") == 1, template
        for template in relation.back:
            for _ in range(10):
                assert writer.vary(template).count("{y}") == 1, template


def test_verbs_agree_and_invert(writer):
    assert finite(writer, "is a member of X", many=True) == "are members of X"
    assert finite(writer, "has its headquarters in X", many=True) == "have their headquarters in X"
    assert inverted(writer, "X", "was born in") == "was X born in"
    assert inverted(writer, "X", "flows into") == "does X flow into"
    assert asked(writer, Predicate("wrote", agent="X", negated=True), True) == "did X not write"


def test_marks_add_to_the_graph_and_need_a_fitting_answer(writer):
    graph = QueryGraph("Q76", (Hop("P26"),))
    phrase = writer.marked("[count how many] [female daughters]", graph, ["Q76", "Q13133"])
    assert (phrase.text, phrase.referents) == ("how many daughters", ["Q13133"])
    assert phrase.graph.form == Form.COUNT
    assert phrase.graph.items() == ("Q76", GENDERS["female"])
    assert writer.marked("[a-female wife]", graph, ["Q13133"]).graph == graph
    with pytest.raises(Unfit):
        writer.marked("[a-male husband]", graph, ["Q13133"])


def test_a_further_hop_moves_constraints_to_the_middle():
    largest = QueryGraph("Q46", (Hop("P30").reversed(),), (OrderConstraint("P2046", True),))
    assert extended(largest, (Hop("P36"),)).constraints == (OrderConstraint("P2046", True, 1),)


def test_an_item_is_named_once():
    spain = naming("Q29", "Spain")
    assert to_example(Phrase(f"is  {spain}'s", None)).spans == {"Q29": (3, 8)}
    with pytest.raises(Unfit):
        to_example(Phrase(f"is {spain} bigger than {spain}", None))
