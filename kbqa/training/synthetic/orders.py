"""Superlatives: the largest, the third oldest, the top five."""

from collections.abc import Sequence
from dataclasses import replace

from kbqa.training.synthetic.groups import Group, applying, belonging, measured
from kbqa.training.synthetic.lists import describe
from kbqa.training.synthetic.numbers import cardinal, nth
from kbqa.training.synthetic.phrase import Phrase, plural
from kbqa.training.synthetic.phrasebook import Relation
from kbqa.training.synthetic.predicates import Predicate, asked, finite, relative
from kbqa.training.synthetic.writer import Writer
from query_graph.graph import OrderConstraint

_ENDS = ("first", "debut", "last", "final")  # Adjectives that take no number before them.


def _draw(w: Writer) -> tuple[Relation, Group, OrderConstraint]:
    is_date = w.chance(0.33)
    measures = [d for d in w.book.dates if d.highest] if is_date else w.book.quantities
    if w.chance(0.3 if is_date else 0.08):
        group = belonging(w)
        measure = w.weighted(applying(w, measures, group.member))
    else:
        measure = w.weighted(measures)
        names = w.rng.choices([0, 1, 2], [2 if is_date else 7, 14, 1])[0]
        group = measured(w, measure, names)
    return measure, group, OrderConstraint(measure.path, w.chance(0.45 if is_date else 0.8))


def _adjectives(measure: Relation, order: OrderConstraint) -> Sequence[str]:
    return measure.highest if order.descending else measure.lowest


def _place(w: Writer, order: OrderConstraint) -> str:
    return nth(w, order.offset + 1) if order.offset else ""


def _extreme(w: Writer, measure: Relation, order: OrderConstraint) -> Predicate:
    """As in "has the most inhabitants" and "came out first"."""
    if measure in w.book.dates:
        adverb = "(last|most recently)" if order.descending else "(first|first|earliest)"
        return Predicate(w.vary(*(f"{s} {adverb}" for s in measure.says if not order.offset)))
    degree = "(highest|highest|largest|greatest)" if order.descending else "(lowest|smallest)"
    amount = "most" if order.descending else "(fewest|least)"
    options = [f"{degree} {noun}" for noun in measure.nouns[:2]]
    options += [f"{amount} {noun}" for noun in measure.counted]
    options += [f"{degree} number of {noun}" for noun in measure.counted[:1]]
    return Predicate(f"has the {_place(w, order)} {w.vary(*options)}")


def _scope(w: Writer, group: Group) -> str:
    """Words that look like a constraint, and are none."""
    if group.predicates or w.is_any(group.member, ["celestial", "element"]):
        return ""
    if w.is_any(group.member, ["work", "event"]):
        return w.vary("(ever|of all time|)")
    return w.vary("(in the world|in the world|in the world|on Earth|||)")


def _noun_phrase(w: Writer, measure: Relation, group: Group, order: OrderConstraint) -> str:
    many, place, scope = order.limit > 1, _place(w, order), _scope(w, group)
    number = cardinal(w, order.limit) if many else ""
    top = f"top {number}" if many and order.descending and w.chance(0.35) else number

    def things(before: str) -> str:
        return describe(w, group, many, before, the=True)

    if measure.size and w.chance(0.2):
        adjective = w.vary("(largest|biggest)" if order.descending else "smallest")
        return f"{things(f'{top} {place} {adjective}')} {scope} by {measure.nouns[0]}"
    if not _adjectives(measure, order) or (measure not in w.book.dates and w.chance(0.2)):
        return f"{things(top)} {relative(w, _extreme(w, measure, order), many, 'that')}"
    adjective = w.pick(_adjectives(measure, order))
    if adjective in _ENDS and (many or place):
        end = "last" if order.descending else "first"
        nth_from_end = f"{place} to last" if order.descending else place
        return things(f"{end} {number}" if many else nth_from_end)
    joint = "-" if place and " " not in adjective and w.chance(0.25) else " "
    before = f"{top} {place}{joint}{adjective}"
    if scope == "in the world" and w.chance(0.3):
        return things(f"world's {before}")
    return f"{things(before)} {scope}".strip()


def superlative_phrase(w: Writer) -> Phrase:
    """As in "the largest country in Africa", for a question to go on from."""
    measure, group, order = _draw(w)
    order = replace(order, offset=int(w.chance(0.08)))
    return Phrase(_noun_phrase(w, measure, group, order), group.graph(order), [group.member])


def _which_is(w: Writer, measure: Relation, group: Group, order: OrderConstraint) -> str:
    adjectives = [word for word in _adjectives(measure, order) if word not in _ENDS]
    if adjectives and w.chance(0.4):
        predicate = Predicate(f"is the {_place(w, order)} {w.pick(adjectives)}")
    else:
        predicate = _extreme(w, measure, order)
    if group.predicates and w.chance(0.6 if group.predicates[0].owner else 0.12):
        subject = f"which of {describe(w, group, many=True, the=True)}"
    else:
        subject = f"{w.vary('(which|which|what)')} {describe(w, group, many=False)}"
    return f"{subject} {asked(w, predicate, many=False)}"


def most_of(w: Writer) -> Phrase:
    """As in "Which of X's children had the most children?"."""
    relation = w.weighted([r for r in w.book.relations if r.many and r.nouns and len(r.chain) == 1])
    group = measured(w, relation, w.pick([0, 1]))
    noun = w.pick([noun for noun in relation.nouns if "[" not in noun])
    most = f"{w.vary('the (most|most|largest number of|highest number of)')} {plural(noun)}"
    things = describe(w, group, many=False)
    text = w.vary(f"(which|what) {things} (has|had) {most}", f"(what is |)the {things} with {most}")
    return Phrase(text, group.graph(OrderConstraint(relation.path, True, counts=True)))


def superlative(w: Writer) -> Phrase:
    measure, group, order = _draw(w)
    if w.chance(0.15):
        order = replace(order, offset=w.pick([1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 9]))
    elif w.chance(0.18):
        order = replace(order, limit=w.pick([2, 3, 3, 3, 4, 5, 5, 5, 7, 10, 10, 20]))
    if order.limit == 1 and w.chance(0.35):
        return Phrase(_which_is(w, measure, group, order), group.graph(order))
    phrase = _noun_phrase(w, measure, group, order)
    if w.chance(0.06):
        text = phrase.removeprefix("the ")
    elif w.chance(0.2):
        text = w.frame("requests", phrase=phrase)
    else:
        is_past = (group.head.is_human or measure in w.book.dates) and w.chance(0.3)
        verb = finite(w, "was " if is_past else "is ", many=order.limit > 1)
        text = f"{'who' if group.head.is_human else w.vary('(what|what|which)')} {verb}{phrase}"
    return Phrase(text, group.graph(order))
