import hashlib
import json
from dataclasses import replace

import pytest

from eval.benchmarks import BENCHMARKS, open_set
from eval.cases import Case, read_cases
from eval.metrics import Convention
from kbqa.errors import InputError

QUERY = "SELECT ?x { wd:Q142 wdt:P36 ?x }"
PARIS = {"type": "uri", "value": "http://www.wikidata.org/entity/Q90"}
QALD = {
    "dataset": {"id": "made-up"},
    "questions": [
        {
            "id": 1,
            "answertype": "resource",
            "question": [
                {"language": "en", "string": "Capital of France?"},
                {"language": "de", "string": "Hauptstadt von Frankreich?"},
            ],
            "query": {"sparql": QUERY},
            "answers": [{"head": {"vars": ["x"]}, "results": {"bindings": [{"x": PARIS}]}}],
        },
        {
            "id": 2,
            "answertype": "boolean",
            "question": [{"language": "en", "string": "Is Paris a planet?"}],
            "query": {},
            "answers": [{"head": {}, "boolean": False}],
        },
    ],
}


def written(folder, document):
    (folder / "set.json").write_text(json.dumps(document))
    return folder / "set.json"


def test_webqsp_layout(tmp_path):
    row = {"questionid": "T-1", "utterance": "q?", "answers": ["Q1", "Q1"], "answers_str": ["x"]}
    cases = read_cases(written(tmp_path, [row, row | {"questionid": "T-2", "answers": []}]))
    assert cases == [Case("T-1", "q?", published={"Q1"}), Case("T-2", "q?", published=set())]


def test_wwq_layouts(tmp_path):
    dev = {"id": "a", "utterance": "q?", "sparql": QUERY, "results": [{"x": PARIS}]}
    test = {"id": "b", "question": "r?", "sparql": QUERY}
    assert read_cases(written(tmp_path, [dev, test])) == [
        Case("a", "q?", sparql=QUERY, published={"Q90"}),
        Case("b", "r?", sparql=QUERY, published=None),
    ]


def test_qald_layout_and_its_languages(tmp_path):
    path = written(tmp_path, QALD)
    whole = open_set(str(path))
    assert whole.convention == Convention.GERBIL
    assert [(case.id, case.sparql, case.published) for case in whole.cases] == [
        ("1", QUERY, {"Q90"}),
        ("2", None, {"false"}),
    ]
    assert [case.question for case in read_cases(path, "de")] == ["Hauptstadt von Frankreich?"]
    with pytest.raises(InputError, match="no question in the language 'ja'"):
        read_cases(path, "ja")


def test_the_papers_split_keeps_the_questions_that_items_answer(tmp_path, monkeypatch):
    path, paper = written(tmp_path, QALD), BENCHMARKS["qald7"]["paper"]
    file = replace(paper.file, path=path.name, sha256=hashlib.sha256(path.read_bytes()).hexdigest())
    monkeypatch.setitem(BENCHMARKS["qald7"], "paper", replace(paper, file=file))
    monkeypatch.setenv("KBQA_DATA", str(tmp_path))
    chosen = open_set("qald7", "paper")
    assert ([case.id for case in chosen.cases], chosen.convention) == (["1"], Convention.SOROKIN)


def test_a_table_lists_answers_in_one_cell(tmp_path):
    (tmp_path / "set.csv").write_text("question,answers\nWho?,Q1 | Q2\nWhen?,\n")
    assert [case.published for case in read_cases(tmp_path / "set.csv")] == [{"Q1", "Q2"}, None]


def test_a_gold_field_tells_no_answer_from_not_known(write_lines):
    path = write_lines({"question": "q?", "here": value} for value in (["Q1"], [], None))
    assert [case.expected for case in read_cases(path, None, "here")] == [{"Q1"}, set(), None]
    with pytest.raises(InputError, match="no field 'there'"):
        read_cases(path, None, "there")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"question": "q?"}], "nothing to score against"),
        ([{"question": "q?", "sparql": QUERY}, {"question": ""}], "question 2: it is empty"),
        ([{"question": "q?", "sparql": 7}], "question 1: its `sparql` is not text"),
        ([{"question": "q?", "answers": [{"name": "x"}]}], "is not an answer"),
    ],
)
def test_an_unusable_file_is_refused(write_lines, rows, message):
    with pytest.raises(InputError, match=message):
        read_cases(write_lines(rows))
