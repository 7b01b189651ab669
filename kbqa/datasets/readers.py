"""The public training sets, as questions with their gold query graphs."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyoxigraph

from kbqa.datasets import files
from kbqa.datasets.held_out import question_key
from query_graph.graph import Hop, QueryGraph, backward
from query_graph.parse import UnsupportedQuery, parse_sparql
from sememe_kb.downloads import fetch

Mentions = Mapping[str, Sequence[str]]

# SimpleQuestions uses a property that Wikidata has since replaced by its inverse.
_REPLACED = {"P738": backward("P737")}
_PLACES_OF_LIFE = ("P19", "P20")
_ASKS_FOR_COUNTRY = re.compile(r"\b(country|nation)\b")
_LCQUAD_WORDS = range(3, 26)
_LCQUAD_TEMPLATE = re.compile(r"[{}<>\[\]|_]")
_QAWIKI = """
PREFIX wd: <https://qawiki.org/entity/>
PREFIX wdt: <https://qawiki.org/prop/direct/>
PREFIX p: <https://qawiki.org/prop/>
PREFIX ps: <https://qawiki.org/prop/statement/>
PREFIX pq: <https://qawiki.org/prop/qualifier/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
"""
# In QAWiki, P11 is a query, P13 its data set and Q12 Wikidata.
_QAWIKI_QUESTIONS = """SELECT ?id ?text ?sparql {
  ?id rdfs:label|skos:altLabel ?text ; p:P11 [ ps:P11 ?sparql ; pq:P13 wd:Q12 ] .
  FILTER(LANG(?text) = "en")
} ORDER BY ?id ?text STRLEN(?sparql) ?sparql"""
# P38 is a mention, P17 its Wikidata item, and P47 a question whose mentions also apply.
_QAWIKI_MENTIONS = """SELECT ?id ?item ?text {
  ?id wdt:P47?/p:P38 [ ps:P38 ?text ; pq:P17 ?item ] .
  FILTER(LANG(?text) = "en")
} ORDER BY ?id ?item ?text"""


@dataclass(frozen=True, slots=True)
class GoldQuestion:
    question: str
    graph: QueryGraph
    source: str
    mentions: Mentions = field(default_factory=dict)  # What the authors call each item.
    paraphrases: tuple[str, ...] = ()
    subject: str = ""  # The words that the authors mark as what the question is about.


def wwq() -> Iterator[GoldQuestion]:
    """WikiWebQuestions train, with the mentions published for WebQSP, whose questions it has."""
    mentions: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    subjects = {}
    for row in files.read_json(files.WEBQSP_MAIN_ENTITIES):
        key = question_key(row["utterance"])
        subjects[key] = row.get("main_entity_tokens") or ""
        names = (row.get("main_entity_text"), subjects[key])
        mentions[key][row["main_entity"]] += filter(None, names)
    for row in map(json.loads, files.read_lines(files.WEBQSP_ENTITIES)):
        for entity in row["question_entities"]:
            if entity["mention"]:
                mentions[question_key(row["question"])][entity["name"]].append(entity["mention"])
    for row in files.read_json(files.WWQ_TRAIN):
        key = question_key(row["utterance"])
        for gold in _parsed(row["utterance"], row["sparql"], "wwq"):
            yield replace(gold, mentions=dict(mentions[key]), subject=subjects.get(key, ""))


def qald() -> Iterator[GoldQuestion]:
    """QALD-9-plus train."""
    for row in files.read_json(files.QALD9_PLUS_TRAIN):
        yield from _parsed(row["question"], row["sparql"], "qald")


def qawiki() -> Iterator[GoldQuestion]:
    """QAWiki's English questions; each paraphrase is a question of its own."""
    store = pyoxigraph.Store()
    store.load(path=fetch(files.QAWIKI), format=pyoxigraph.RdfFormat.TURTLE)
    mentions: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for id_, item, text in _rows(store, _QAWIKI_MENTIONS):
        mentions[id_][item].append(text)
    rows = _rows(store, _QAWIKI_QUESTIONS)
    wordings = defaultdict(list)
    for id_, text, _ in rows:
        wordings[id_].append(text)
    for id_, text, sparql in rows:
        for gold in _parsed(text, sparql, "qawiki"):
            yield replace(gold, mentions=dict(mentions[id_]), paraphrases=tuple(wordings[id_]))


def simplequestions() -> Iterator[GoldQuestion]:
    """SimpleQuestions train. A predicate "R19" is P19 from its value to its subject."""
    for line in files.read_lines(files.SIMPLEQUESTIONS_TRAIN):
        topic, predicate, _, question = line.split("\t")
        property_ = f"P{predicate[1:]}"
        hop = _REPLACED.get(property_, Hop(property_))
        chain: tuple[Hop, ...] = (hop.reversed() if predicate.startswith("R") else hop,)
        if predicate in _PLACES_OF_LIFE and _ASKS_FOR_COUNTRY.search(question):
            chain += (Hop("P17"),)  # Its place is a country there, but most often a town.
        yield GoldQuestion(_tidy(question), QueryGraph(topic, chain), "simplequestions")


def lcquad() -> Iterator[GoldQuestion]:
    """The part of LC-QuAD 2.0 train that is hosted, less its unfinished questions."""
    rows = []
    labels: dict[str, list[str]] = {}
    for row in files.read_json(files.LCQUAD_LABELLED):
        rows.append((row["question"], row["sparql_wikidata"]))
        for entry in row["new_LabelsEnt"]:
            label, _, item = entry.rpartition(": ")
            labels[item] = [label]
    for file in (files.LCQUAD_RESPLIT_TEST, files.LCQUAD_RESPLIT_VALID):
        for row in files.read_json(file)["questions"]:
            if row["id"].startswith("lcquad2_train_"):
                rows.append((row["question"][0]["string"], row["query"]["sparql"]))
    for question, sparql in rows:
        is_sentence = question and len(question.split()) in _LCQUAD_WORDS
        if is_sentence and not _LCQUAD_TEMPLATE.search(question):
            # Its superlatives ask for one answer, and their queries for five.
            for gold in _parsed(question, re.sub(r"LIMIT 5\s*$", "LIMIT 1", sparql), "lcquad"):
                yield replace(gold, mentions=labels)


def _parsed(question: str, sparql: str, source: str) -> Iterator[GoldQuestion]:
    """The question, unless no query graph can express its query."""
    try:
        graph = parse_sparql(sparql)
    except UnsupportedQuery:
        return
    yield GoldQuestion(_tidy(question), graph, source)


def _tidy(question: str) -> str:
    return " ".join(question.split())


def _rows(store: pyoxigraph.Store, query: str) -> list[list[str]]:
    solutions = store.query(_QAWIKI + query)
    assert isinstance(solutions, pyoxigraph.QuerySolutions)
    return [[term.value for term in solution] for solution in solutions]
