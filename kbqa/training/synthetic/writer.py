"""What every part of the grammar draws on: chance, the phrasebook, the facts, and names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from kbqa.training.synthetic.facts import ALIAS, LABEL, Facts
from kbqa.training.synthetic.phrase import GENDERS, Phrase, Unfit, naming, of_gender
from kbqa.training.synthetic.phrasebook import Kind, Phrasebook, Relation, Statement
from query_graph.graph import Form, OrderConstraint, QueryGraph, Tense, TypeConstraint

T = TypeVar("T")
Weighted = TypeVar("Weighted", Relation, Statement)

_ALTERNATIVES = re.compile(r"\(([^()]*)\)")
_MARK = re.compile(r"\[(\S+) ([^]]*)\]")
_SAYABLE = re.compile(r"(?=.{2,50}$)[0-9A-Za-zÀ-ž][-0-9A-Za-zÀ-ž .,:'’&!–]*(?<![ ,:-])")
_MAX_NAME_WORDS = 7


def is_sayable(name: str) -> bool:
    return bool(_SAYABLE.fullmatch(name)) and len(name.split()) <= _MAX_NAME_WORDS


@dataclass(frozen=True, slots=True)
class Writer:
    book: Phrasebook
    facts: Facts
    rng: Random

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        if not options:
            raise Unfit
        return self.rng.choice(options)

    def favourite(self, options: Sequence[T]) -> T:
        """Any of the options, but the first ones more often."""
        if not options:
            raise Unfit
        return options[int(len(options) * self.rng.random() ** 2)]

    def weighted(self, entries: Sequence[Weighted]) -> Weighted:
        if not entries:
            raise Unfit
        return self.rng.choices(entries, [entry.weight for entry in entries])[0]

    def vary(self, *templates: str) -> str:
        """One of the templates, with one of each of its alternatives."""
        text, count = self.pick(templates), 1
        while count:
            text, count = _ALTERNATIVES.subn(lambda m: self.pick(m[1].split("|")), text)
        return text

    def frame(self, name: str, **slots: str) -> str:
        return self.vary(*self.book.frames[name]).format(**slots)

    def has_kind(self, item: str, kind: Kind) -> bool:
        return self.facts.is_a(item, kind.item, kind.via)

    def class_of(self, kind: Kind) -> str:
        is_wider = kind.means and kind.item in self.facts.subclasses(kind.means)
        return kind.means if is_wider else kind.item

    def is_any(self, item: str, kinds: Sequence[str]) -> bool:
        return not kinds or any(self.has_kind(item, k) for k in self.book.kinds_named(kinds))

    def is_person(self, item: str) -> bool:
        return "Q5" in self.facts.values(item, "P31")

    def leads_to_people(self, relation: Relation, value: str) -> bool:
        """Whether to ask "who". If the KB has no class for the value, another one may tell."""
        if not self.facts.values(value, "P31"):
            value = self.pick(self.objects(self.subject(relation), relation))
        return self.is_any(value, ["person", "character"])

    def subject(self, relation: Relation) -> str:
        """A well-known item of a kind that the relation is said of, and that has it."""
        property = relation.chain[0].property
        if not relation.of:
            return self.favourite(self.facts.subjects(property, None))
        pools = [self.facts.subjects(property, k) for k in self.book.kinds_named(relation.of)]
        if not any(pools):
            raise Unfit
        # The kind that the phrasebook lists first is the one that people ask about most.
        first = self.book.kinds.get(relation.of[0])
        if first and (pool := self.facts.subjects(property, first)) and self.chance(0.35):
            return self.favourite(pool)
        return self.favourite(self.rng.choices(pools, [len(pool) ** 0.5 for pool in pools])[0])

    def objects(self, item: str, relation: Relation) -> list[str]:
        found = self.facts.follow(item, relation.chain)[:20]
        return [value for value in found if self.is_any(value, relation.to)]

    def label(self, item: str) -> str:
        return self.pick([label for label in self.facts.values(item, LABEL) if is_sayable(label)])

    def bare_name(self, item: str) -> str:
        """The item by its label, an alias or a surname, and now and then mistyped."""
        name = label = self.label(item)
        aliases = [a for a in self.facts.values(item, ALIAS) if _is_in_use(a, label)]
        is_known_by_initials = any(alias.isupper() for alias in aliases) and not self.is_person(
            item
        )
        if aliases and self.chance(0.35 if is_known_by_initials else 0.12):
            name = min(self.rng.choices(aliases, k=2), key=len)
        elif self.is_person(item) and re.fullmatch(r"\w+ [A-Z][a-z]{3,}", label):
            name = label.split()[1] if self.chance(0.16) else label
        return self.mistyped(name) if len(name) > 7 and self.chance(0.025) else name

    def short_name(self, item: str) -> str:
        label = self.label(item)
        aliases = (a for a in self.facts.values(item, ALIAS) if _is_in_use(a, label))
        return min((label, *aliases), key=len)

    def mistyped(self, words: str) -> str:
        """With a letter dropped, swapped or doubled."""
        at = self.rng.randrange(2, len(words) - 2)
        if not words[at : at + 2].isalpha():
            return words
        slip = self.pick([words[at + 1], words[at + 1] + words[at], words[at] + words[at:][:2]])
        return words[:at] + slip + words[at + 2 :]

    def name(self, item: str) -> str:
        """The marked name, after "the" where English wants one."""
        name = self.bare_name(item)
        return ("the " if self._is_definite(item, name) else "") + naming(item, name)

    def demonym(self, item: str) -> str:
        words = self.facts.values(item, "P1549")
        adjectives = [w for w in words if w.istitle() and not re.search("([^s]s|m[ae]n)$", w[3:])]
        return naming(item, self.pick([word for word in adjectives if is_sayable(word)]))

    def agreement(self, item: str) -> dict[str, str]:
        """The slots whose words depend on who is spoken of."""
        is_female = GENDERS["female"] in self.facts.values(item, "P21")
        he, his = ("she", "her") if is_female else ("he", "his")
        return {"he": he, "his": his, "is": "was" if self.facts.values(item, "P570") else "is"}

    def marked(self, text: str, graph: QueryGraph, referents: Sequence[str]) -> Phrase:
        """Adds to the graph what the text's marks say, and keeps the referents that still fit."""
        for mark, words in _MARK.findall(text):
            replacement = words
            match mark:
                case "now" | "ever":
                    graph = replace(graph, tense=Tense(mark))
                case "count":
                    graph = replace(graph, form=Form.COUNT)
                case "first" | "last":
                    graph = graph.constrained(OrderConstraint(None, mark == "last"))
                case "male" | "female" | "a-male" | "a-female":
                    gender = mark.removeprefix("a-")
                    sex = GENDERS[gender]
                    referents = [r for r in referents if sex in self.facts.values(r, "P21")]
                    # "Wife" needs a woman to be the right word, but it narrows nothing.
                    graph = graph.constrained(of_gender(gender)) if mark == gender else graph
                case _:
                    cls = mark.removeprefix("implied-")
                    referents = [r for r in referents if self.facts.is_a(r, cls)]
                    graph = graph.constrained(TypeConstraint(cls))
                    replacement = naming(cls, words) if cls == mark else words
            text = text.replace(f"[{mark} {words}]", replacement)
        if not referents:
            raise Unfit
        return Phrase(text, graph, referents)

    def _is_definite(self, item: str, name: str) -> bool:
        if self.book.patterns["indefinite"].search(name) or self.is_any(item, ["person", "work"]):
            return False
        if self.book.patterns["definite"].search(name) or self.book.patterns["office"].match(name):
            return True
        if name.isupper() or self.is_any(item, ["territory"]):
            return False
        return any(kind.article and self.has_kind(item, kind) for kind in self.book.kinds.values())


def _is_in_use(alias: str, label: str) -> bool:
    """Many aliases are codes, or for catalogues. People use parts of the label, and acronyms."""
    if not is_sayable(alias) or "," in alias or alias.lower().startswith("the "):
        return False
    initials = "".join(word[0] for word in label.split() if word[0].isupper())
    shares_a_word = not set(alias.split()).isdisjoint(w for w in label.split() if len(w) > 3)
    is_acronym = len(initials) > 1 and alias.replace(".", "") in (initials, initials[:2] + "A")
    return is_acronym or (shares_a_word and len(alias) <= len(label) + 6)
