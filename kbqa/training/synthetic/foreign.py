"""Questions in languages other than English, from the templates in `data/languages`.

A template's key is a relation of the phrasebook, and optionally a kind for its `{x}`. A template
with `{x}` follows the relation, one with `{y}` goes against it, and one with both asks whether it
holds. Besides the marks of `Writer.marked`, `[P1082+ words]` and `[P1082- words]` sort by that
property, and `[P1082> words]` and `[P1082< words]` compare it to `{n}`. `{adjective-es}` is
`{y}` as an adjective, with that ending.
"""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random

from kbqa.datasets.example import Example
from kbqa.linking.inflection import in_russian_case
from kbqa.training.demonyms import translations
from kbqa.training.synthetic.facts import Facts
from kbqa.training.synthetic.phrase import (
    Phrase,
    Unfit,
    extended,
    naming,
    of_gender,
    to_example,
)
from kbqa.training.synthetic.phrasebook import Relation, load_phrasebook
from kbqa.training.synthetic.writer import Writer
from kbqa.wikidata.kb import KnowledgeBase
from query_graph.graph import (
    INSTANCES,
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
)
from sememe_kb import SememeKB

_DATA = Path(__file__).with_name("data") / "languages"
_MARK = re.compile(r"\[(\S+) ([^]]*)\]")
_SLOT = re.compile(r"\{([xy])(?::(\w+))?\}")
_ADJECTIVE = re.compile(r"\{adjective-(\w*)\}")
_lexicon = cache(SememeKB.open)
_OWN_SCRIPT = ("ja", "ru", "zh")
_SHARES = {"de": 3, "es": 2, "fr": 2, "it": 1.5, "nl": 1.5, "pt": 1.5, "ja": 4, "ru": 4, "zh": 4}
_TRIES = 30  # For each question wanted.


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    what: str  # Frames for one of `things`, `people` and `groups`.
    who: str
    all: str
    property: str  # Asks for any property `{p}` by its label.
    chat: str  # To be declined.
    things: Mapping[str, str]
    people: Mapping[str, str]
    groups: Mapping[str, str]
    questions: Mapping[str, str]


@cache
def _language(code: str) -> Language:
    return Language(code, **tomllib.loads((_DATA / f"{code}.toml").read_text(encoding="utf-8")))


def foreign_examples(kb: KnowledgeBase, count: int, seed: int) -> list[Example]:
    """Up to `count` distinct questions. A KB with few labels in a language gives fewer in it."""
    w = Writer(load_phrasebook(), Facts(kb), Random(seed))
    examples: dict[str, Example] = {}
    for code, share in _SHARES.items():
        wanted = round(count * share / sum(_SHARES.values()))
        goal = len(examples) + wanted
        for _ in range(_TRIES * wanted):
            if len(examples) == goal:
                break
            with suppress(Unfit):
                example = to_example(_question(w, _language(code)))
                examples[example.question] = replace(example, source="foreign", lang=code)
    return list(examples.values())


def _question(w: Writer, language: Language) -> Phrase:
    draw = w.rng.random()
    if draw < 0.01:
        return Phrase(w.vary(language.chat), None)
    if draw < 0.2:
        return _about_any_property(w, language)
    frame, templates = w.rng.choices(
        [
            ("{}", language.questions),
            (language.what, language.things),
            (language.who, language.people),
            (language.all, language.groups),
        ],
        [6, 1.2, 1.5, 1],
    )[0]
    # A template with many alternatives stands for many questions.
    key = w.rng.choices(list(templates), [len(t) ** 0.7 for t in templates.values()])[0]
    return _fill(w, language, key, w.vary(frame).replace("{}", w.vary(templates[key])))


def _about_any_property(w: Writer, language: Language) -> Phrase:
    relation = w.weighted([r for r in w.book.all_relations if len(r.chain) == 1])
    property, item = relation.chain[0].property, w.subject(relation)
    text = w.vary(language.property).replace("{p}", w.pick(w.facts.labels(property, language.code)))
    return Phrase(_named(w, language, text, x=item), QueryGraph(item, (Hop(property),)))


def _entry(w: Writer, key: str) -> Relation:
    name, _, kind = key.partition(" ")
    relation = next(r for r in w.book.all_relations if r.name == name)
    return replace(relation, of=[kind]) if kind else relation


def _fill(w: Writer, language: Language, key: str, text: str) -> Phrase:
    relation, slots = _entry(w, key), {slot for slot, _ in _SLOT.findall(text)}
    slots |= {"y"} if _ADJECTIVE.search(text) else set()
    x = w.subject(relation)
    y = w.pick(w.objects(x, relation))
    if slots == {"x"} and relation.of[:1] == ["person"] and "[" not in text and w.chance(0.12):
        return _about_someone(w, language, relation, text)
    if slots == {"y"}:
        graph = QueryGraph(y, (relation.chain[0].reversed(),))
    else:
        graph = QueryGraph(x if slots else None, relation.chain if slots else ())
    if len(slots) == 2:
        graph = replace(graph.constrained(ChoiceConstraint((y,))), form=Form.YES_NO)
    return _marked(w, _named(w, language, text, x=x, y=y), graph)


def _about_someone(w: Writer, language: Language, relation: Relation, text: str) -> Phrase:
    """Puts a description in place of the name: "Where was the author of X born?"."""
    key = w.pick(list(language.people))
    inner = _fill(w, language, key, w.vary(language.people[key]))
    assert inner.graph
    text = _SLOT.sub(lambda _: inner.text, text)
    return Phrase(text, extended(inner.graph, relation.chain))


def _named(w: Writer, language: Language, text: str, **items: str) -> str:
    def name(slot: re.Match[str]) -> str:
        item = items[slot[1]]
        labels = w.facts.labels(item, language.code)
        if not labels and language.code not in _OWN_SCRIPT:
            labels = [w.label(item)]
        label = w.pick(labels)
        if w.chance(0.06) and language.code in _OWN_SCRIPT:  # Titles often stay in English.
            return naming(item, w.label(item))
        if ", " in label or "(" in label:
            raise Unfit
        if " " in label and w.is_person(item) and w.chance(0.2):
            label = label.split()[-1]
        return naming(item, in_russian_case(label, slot[2]) if slot[2] else label)

    def adjective(slot: re.Match[str]) -> str:
        english = w.pick(w.facts.values(items["y"], "P1549"))
        word = w.pick(translations(english, language.code, _lexicon())[:1])
        if language.code == "ru":
            return naming(items["y"], word[:-2] + slot[1])
        return naming(items["y"], word + slot[1])

    return _ADJECTIVE.sub(adjective, _SLOT.sub(name, text))


def _marked(w: Writer, text: str, graph: QueryGraph) -> Phrase:
    year, number = w.rng.randint(1900, 2024), w.pick([1, 2, 5, 25]) * 10 ** w.rng.randint(4, 6)
    if "{year}" in text:
        graph = graph.constrained(TemporalConstraint(When.DURING, Period.years(year)))
    for mark, words in _MARK.findall(text):
        text = text.replace(f"[{mark} {words}]", naming(mark, words) if mark[0] == "Q" else words)
        graph = _with_mark(graph, mark, Quantity(Decimal(number)))
    return Phrase(text.replace("{year}", str(year)).replace("{n}", str(number)), graph)


def _with_mark(graph: QueryGraph, mark: str, number: Quantity) -> QueryGraph:
    if mark[0] == "Q" and graph.topic is None:
        return replace(graph, topic=mark, chain=(INSTANCES,))
    if mark[0] == "Q":
        return graph.constrained(TypeConstraint(mark))
    if mark[-1] in "+-":
        return graph.constrained(OrderConstraint(mark[:-1], descending=mark[-1] == "+"))
    if mark[-1] in "<>":
        return graph.constrained(CompareConstraint(mark[:-1], Comparison(mark[-1]), number))
    return {
        "count": replace(graph, form=Form.COUNT),
        "now": replace(graph, tense=Tense.NOW),
        "first": graph.constrained(OrderConstraint(None, descending=False)),
        "male": graph.constrained(of_gender("male")),
        "female": graph.constrained(of_gender("female")),
    }[mark]
