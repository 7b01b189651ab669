"""The nouns that say what kind of thing is asked for, and what they add to a graph."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kbqa.training.synthetic.facts import ALIAS, LABEL
from kbqa.training.synthetic.phrase import Unfit, naming, of_gender, plural
from kbqa.training.synthetic.writer import Writer, is_sayable
from query_graph.graph import (
    Constraint,
    EntityConstraint,
    TypeConstraint,
    backward,
)


@dataclass(frozen=True, slots=True)
class Head:
    """The noun of a description."""

    one: str
    many: str
    constraints: tuple[Constraint, ...] = ()
    is_human: bool = False


def noun_for(w: Writer, item: str, kinds: Sequence[str] = ()) -> tuple[str, str]:
    """A class of a thing that is no person, and a noun for it."""
    if w.chance(0.15):
        cls = w.pick(w.facts.values(item, "P31"))
        return cls, _common_noun(w, cls)
    candidates = w.book.kinds_named(kinds) if kinds else list(w.book.kinds.values())
    kind = w.pick([k for k in candidates if k.nouns and k.via == "P31" and w.has_kind(item, k)])
    return w.class_of(kind), w.pick(kind.nouns)


def occupation_of(w: Writer, person: str) -> tuple[str, str]:
    known = [k for k in w.book.kinds.values() if k.via == "P106" and w.has_kind(person, k)]
    if known and w.chance(0.75):
        kind = w.pick(known)
        return kind.item, w.pick(kind.nouns)
    occupation = w.pick(w.facts.values(person, "P106"))
    return occupation, _common_noun(w, occupation)


def _common_noun(w: Writer, cls: str) -> str:
    label = w.label(cls)
    if not re.fullmatch(r"[a-z]+( [a-z]+)?", label) or re.search("[^s]s$", label):
        raise Unfit
    return label


def named_head(cls: str, noun: str, constraint: Constraint) -> Head:
    return Head(naming(cls, noun), naming(cls, plural(noun)), (constraint,))


def head_for(w: Writer, item: str, kinds: Sequence[str]) -> Head:
    if w.is_person(item):
        return replace(_human_head(w, item), is_human=True)
    if w.is_any(item, ["film"]) and w.chance(0.2):
        genre = w.pick(w.facts.values(item, "P136"))
        if (noun := _common_noun(w, genre)).endswith(" film"):
            noun = noun.replace("film", w.vary("(film|movie)"))
            return named_head(genre, noun, EntityConstraint(genre, backward("P136")))
    cls, noun = noun_for(w, item, kinds)
    return named_head(cls, noun, TypeConstraint(cls))


def _office_noun(w: Writer, office: str) -> str:
    """Its label, or an alias that ends in the title: "French president"."""
    label = w.label(office)
    title = label.partition(" of ")[0].lower()
    aliases = [a for a in w.facts.values(office, ALIAS) if a.lower().endswith(f" {title}")]
    return w.pick([label, *filter(is_sayable, aliases)])


def _human_head(w: Writer, person: str) -> Head:
    offices = [
        office
        for office in w.facts.values(person, "P39")
        if any(map(w.book.patterns["office"].match, w.facts.values(office, LABEL)))
    ]
    if offices and w.chance(0.7):
        office = w.pick(offices)
        return named_head(
            office, _office_noun(w, office), EntityConstraint(office, backward("P39"))
        )
    is_woman = w.is_any(person, ["woman"])
    gender = "female" if is_woman else "male"
    says_gender = w.chance(0.45 if is_woman else 0.03)
    if w.chance(0.25):
        if says_gender:
            noun = "woman" if is_woman else "man"
            return Head(noun, plural(noun), (of_gender(gender),))
        return Head("person", "people")
    occupation, noun = occupation_of(w, person)
    feminine = next((k.feminine for k in w.book.kinds.values() if k.item == occupation), "")
    noun = feminine if feminine and is_woman else noun
    head = named_head(occupation, noun, EntityConstraint(occupation, backward("P106")))
    if noun == feminine:
        return replace(head, constraints=(*head.constraints, of_gender(gender)))
    if says_gender:
        constraints = (*head.constraints, of_gender(gender))
        return Head(f"{gender} {head.one}", f"{gender} {head.many}", constraints)
    return head
