"""From files in the published formats to examples, through the real downloader and a real KB."""

import hashlib
import json

import pytest

from kbqa.datasets import files
from kbqa.datasets.held_out import held_out_questions, question_key
from kbqa.datasets.public import public_examples
from kbqa.wikidata.connect import open_kb
from query_graph.graph import Hop, OrderConstraint, backward
from sememe_kb.downloads import Download

KB = """
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
wd:Q42 rdfs:label "Douglas Adams"@mul ; wdt:P19 wd:Q350 .
wd:Q7259 rdfs:label "Ada Lovelace"@en .
wd:Q55 rdfs:label "Netherlands"@en ; skos:altLabel "Holland"@en ; wdt:P1549 "Dutch"@en .
wd:Q8502 rdfs:label "mountain"@en .
"""
QAWIKI = """
@prefix wd: <https://qawiki.org/entity/> .
@prefix p: <https://qawiki.org/prop/> .
@prefix ps: <https://qawiki.org/prop/statement/> .
@prefix pq: <https://qawiki.org/prop/qualifier/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
wd:Q100 rdfs:label "Who painted Guernica?"@en, "¿Quién pintó el Guernica?"@es ;
  skos:altLabel "Who is Guernica by?"@en ;
  p:P11 [ ps:P11 "SELECT ?x { wd:Q175036 wdt:P170 ?x }" ; pq:P13 wd:Q12 ] ;
  p:P38 [ ps:P38 "Guernica"@en ; pq:P17 "Q175036" ] .
wd:Q101 rdfs:label "What is the anthem of Holland?"@en ; skos:altLabel "Holland's anthem?"@en ;
  p:P11 [ ps:P11 "SELECT ?x { wd:Q55 wdt:P85 ?x }" ; pq:P13 wd:Q12 ] .
"""
SIMPLEQUESTIONS = """\
Q42\tP19\tQ350\twhere was douglas adams born
Q7259\tP19\tQ84\tWhere was Ada Lovelace born?
Q900\tP19\tQ84\twhere was  jo  bloggs born?
Q901\tP19\tQ84\tname the birthplace of max muster
Q55\tR19\tQ5582\twho was born in holland
Q42\tP738\tQ1\twho did douglas adams influence
Q42\tP20\tQ1\twhere did douglas adams die
"""
HIGHEST = "select ?e where { ?e wdt:P31 wd:Q8502 . ?e wdt:P2044 ?v } ORDER BY DESC(?v)LIMIT 5 "


def ask(topic, property):
    return f"SELECT ?x WHERE {{ wd:{topic} wdt:{property} ?x }}"


def qald_file(*rows):
    return {
        "questions": [
            {"id": id, "question": [{"string": text}], "query": {"sparql": sparql}}
            for id, text, sparql in rows
        ]
    }


CONTENTS = {
    "WWQ_TRAIN": [
        {"utterance": "what do the dutch speak?", "sparql": ask("Q55", "P37")},
        {"utterance": "where is lake nowhere?", "sparql": ask("Q902", "P131")},
        {"utterance": "who runs acme?", "sparql": ask("Q903", "P169")},
        {"utterance": "what is holland?", "sparql": "SELECT ?x { wd:Q55 schema:description ?x }"},
    ],
    "WEBQSP_MAIN_ENTITIES": [
        {
            "utterance": "where is lake nowhere?",
            "main_entity": "Q902",
            "main_entity_text": "Lake Nowhere",
            "main_entity_tokens": "lake nowhere",
        }
    ],
    "WEBQSP_ENTITIES": {
        "question": "who runs acme?",
        "question_entities": [{"name": "Q903", "mention": "acme"}],
    },
    "QALD9_PLUS_TRAIN": [
        {"question": "What do the Dutch speak?", "sparql": ask("Q55", "P37")},
        {"question": "What is the capital of Holland?", "sparql": ask("Q55", "P36")},
        {"question": "What is Holland's currency?", "sparql": ask("Q55", "P38")},
    ],
    "QAWIKI": QAWIKI,
    "SIMPLEQUESTIONS_TRAIN": SIMPLEQUESTIONS,
    "LCQUAD_LABELLED": [
        {
            "question": text,
            "sparql_wikidata": ask("Q904", "P50"),
            "new_LabelsEnt": ["dune: messiah: Q904"],
        }
        for text in (
            "Who wrote Dune: Messiah?",
            "What is {author} of {Dune: Messiah}?",
            "n/a",
            None,
        )
    ],
    "LCQUAD_RESPLIT_TEST": qald_file(("lcquad2_train_1", "Which mountain is highest?", HIGHEST)),
    "LCQUAD_RESPLIT_VALID": qald_file(("lcquad2_test_1", "Name the highest mountain", HIGHEST)),
    "WWQ_DEV": [{"utterance": "wwq dev"}],
    "WWQ_TEST": [{"question": "wwq test"}],
    "WEBQSP_WD_TEST": [{"utterance": "webqsp test"}],
    "QALD7_TRAIN": qald_file((1, "what is the capital of holland", "")),
    "QALD7_TEST": qald_file((1, "What is the anthem of Holland ?", "")),
    "QALD9_PLUS_TEST": [{"question": "qald test"}],
    "QALD9_PLUS_TEST_TRANSLATED": qald_file((1, "qald auf Deutsch", "")),
    "TEMPQA_WD_DEV": [{"TEXT": "tempqa dev"}],
    "RUBQ_DEV": [{"question_text": "вопрос", "question_eng": "rubq dev"}],
    "MINTAKA_DEV": [{"question": "mintaka dev", "translations": {"ja": "質問"}}],
    "SIMPLEQUESTIONS_VALID": "Q42\tP20\tQ1\tWhere did Douglas Adams die?\n",
}


@pytest.fixture(scope="module")
def local_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KBQA_DATA", str(folder))
        for name, file in list(vars(files).items()):
            if isinstance(file, Download):
                content = CONTENTS[name]
                data = (content if isinstance(content, str) else json.dumps(content)).encode()
                (folder / name).write_bytes(data)
                patch.setattr(files, name, Download(name, "", hashlib.sha256(data).hexdigest()))
        yield folder


@pytest.fixture(scope="module")
def examples(local_files):
    (local_files / "kb.ttl").write_text(KB, encoding="utf-8")
    return public_examples(open_kb(local_files / "kb.ttl"))


def test_keys_ignore_case_accents_spacing_and_punctuation():
    assert question_key("Who's  Beyoncé ?") == question_key("whos beyonce")
    assert question_key("who won in 1998?") != question_key("who won in 1999?")


def test_every_evaluation_set_is_held_out_in_each_language(local_files):
    texts = (
        "wwq dev|wwq test|webqsp test|qald test|qald auf Deutsch|tempqa dev|вопрос|rubq dev|"
        "mintaka dev|質問|What is the capital of Holland?|What is the anthem of Holland?|"
        "where did douglas adams die"
    )
    assert held_out_questions() == set(map(question_key, texts.split("|")))


def test_only_usable_unseen_questions_remain_once_each_with_their_mentions(examples):
    found = [
        (e.source, e.question, *(e.question[start:end] for start, end in e.spans.values()))
        for e in examples
    ]
    assert found == [
        ("wwq", "what do the dutch speak?", "dutch"),
        ("wwq", "where is lake nowhere?", "lake nowhere"),
        ("wwq", "who runs acme?", "acme"),
        ("qald", "What is Holland's currency?", "Holland"),
        ("qawiki", "Who is Guernica by?", "Guernica"),
        ("qawiki", "Who painted Guernica?", "Guernica"),
        ("simplequestions", "where was douglas adams born", "douglas adams"),
        ("simplequestions", "Where was Ada Lovelace born?", "Ada Lovelace"),
        ("simplequestions", "who was born in holland", "holland"),
        ("simplequestions", "who did douglas adams influence", "douglas adams"),
        ("lcquad", "Who wrote Dune: Messiah?", "Dune: Messiah"),
        ("lcquad", "Which mountain is highest?", "mountain"),
        ("simplequestions", "where was jo bloggs born?", "jo bloggs"),
    ]


def test_the_quirks_of_each_set_are_undone(examples):
    graphs = {example.question: example.graph for example in examples}
    assert graphs["where was douglas adams born"].chain == (Hop("P19"),)
    assert graphs["who was born in holland"].chain == (backward("P19"),)
    assert graphs["who did douglas adams influence"].chain == (backward("P737"),)
    assert graphs["Which mountain is highest?"].constraints == (OrderConstraint("P2044", True),)
