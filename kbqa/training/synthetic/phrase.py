"""Words together with the graph that they stand for, and the making of examples from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import inflect

from kbqa.datasets.example import Example
from query_graph.graph import (
    AlternativeConstraint,
    ChoiceConstraint,
    Constraint,
    EntityConstraint,
    Hop,
    QueryGraph,
    Tense,
    backward,
)

GENDERS = {"male": "Q6581097", "female": "Q6581072"}

_NAMED = re.compile("⟦(Q\\d+)¦([^⟧]+)⟧")
_english = inflect.engine()
_english.defnoun("monarch", "monarchs")


class Unfit(Exception):
    """The facts drawn don't suit the wording drawn, so another draw is needed."""


@dataclass(frozen=True, slots=True)
class Phrase:
    """A question, or a noun phrase that a longer question can go on from."""

    text: str  # With its names marked by `naming`.
    graph: QueryGraph | None
    referents: Sequence[str] = ()  # Some of what it denotes in the KB.


def naming(item: str, words: str) -> str:
    """Marks the words, so that their span survives whatever is built around them."""
    return f"⟦{item}¦{words}⟧"


def of_gender(gender: str) -> EntityConstraint:
    return EntityConstraint(GENDERS[gender], backward("P21"))


def extended(graph: QueryGraph, chain: tuple[Hop, ...]) -> QueryGraph:
    """The graph with more hops, which leave its constraints on what is now a middle node."""
    moved: list[Constraint] = []
    for constraint in graph.constraints:
        assert not isinstance(constraint, ChoiceConstraint)
        if not isinstance(constraint, AlternativeConstraint):
            constraint = replace(constraint, node=constraint.node + len(chain))
        moved.append(constraint)
    return QueryGraph(graph.topic, graph.chain + chain, tuple(moved), tense=Tense.BEST)


@cache
def plural(noun: str) -> str:
    """Also of a marked noun, such as "[male son]"."""
    if noun.endswith("]"):
        mark, words = noun[:-1].split(" ", 1)
        return f"{mark} {plural(words)}]"
    return str(_english.plural_noun(noun))


@cache
def article(words: str) -> str:
    return str(_english.a(words)).split()[0]


@cache
def participle(verb: str) -> str:
    return str(_english.present_participle(verb))


@cache
def in_words(number: str) -> str:
    """Spells out "3" or "3rd"."""
    return str(_english.number_to_words(number))


@cache
def ordinal(number: int) -> str:
    return str(_english.ordinal(str(number)))


def to_example(phrase: Phrase) -> Example:
    question, spans = "", {}
    before, *names = _NAMED.split(" ".join(phrase.text.split()))
    question += before
    for item, words, after in zip(names[::3], names[1::3], names[2::3], strict=True):
        if item in spans:
            raise Unfit
        spans[item] = (len(question), len(question) + len(words))
        question += words + after
    return Example(question, phrase.graph, "synthetic", spans)
