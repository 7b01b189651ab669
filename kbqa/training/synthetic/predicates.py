"""What can be said of a thing, and the places in a sentence where it can be said."""

import re
from dataclasses import dataclass, replace

from kbqa.training.synthetic.numbers import some_amount, some_time, year_of
from kbqa.training.synthetic.phrase import Unfit, article, naming, participle, plural
from kbqa.training.synthetic.phrasebook import Relation
from kbqa.training.synthetic.writer import Writer
from query_graph.graph import (
    CompareConstraint,
    Comparison,
    Constraint,
    EntityConstraint,
    TemporalConstraint,
)

_COPULAS = {"is": "are", "was": "were"}
_STATIVE = ("lies", "comes", "follows", "pays")  # These sound odd as "-ing".


@dataclass(frozen=True, slots=True)
class Predicate:
    """A clause with a gap for the thing: its subject, or with an `agent` its object."""

    words: str  # From the verb on, which is finite and singular.
    constraints: tuple[Constraint, ...] = ()
    agent: str = ""
    negated: bool = False
    prefix: str = ""  # The same thing said before the noun: "French", "Spielberg".
    owner: str = ""  # The same thing said by a possessive: "Spielberg's".
    contains: bool = False  # It only gives a place, which is too wide to be a good topic.
    clings: bool = False  # It is a bare preposition, straight after the noun.


def finite(w: Writer, words: str, many: bool, negated: bool = False) -> str:
    """The verb phrase in agreement with its subject."""
    verb, _, rest = words.partition(" ")
    if negated:
        auxiliary, rest = _with_auxiliary(w, words, many)
        if auxiliary == "did" and w.chance(0.35):
            return f"never {words}"
        return auxiliary + w.vary("( not| not|n't) ") + rest
    if many and verb in _COPULAS:
        return f"{_COPULAS[verb]} {_after_plural(rest)}"
    if many and verb == w.book.verbs[verb][1]:
        return f"{w.book.verbs[verb][0]} {_after_plural(rest) if ' its ' in words else rest}"
    return words


def inverted(w: Writer, subject: str, words: str, negated: bool = False) -> str:
    """As in "did X direct", "was X born in"."""
    auxiliary, rest = _with_auxiliary(w, words, many=False)
    return f"{auxiliary} {subject} {'not ' * negated}{rest}".strip()


def _with_auxiliary(w: Writer, words: str, many: bool) -> tuple[str, str]:
    verb, _, rest = words.partition(" ")
    if verb in _COPULAS:
        return (_COPULAS[verb], _after_plural(rest)) if many else (verb, rest)
    base, present, _ = w.book.verbs[verb]
    return ("did" if verb != present else "do" if many else "does"), f"{base} {rest}"


def _after_plural(rest: str) -> str:
    """Makes "a member of" into "members of"."""
    if match := re.match(r"an? (\w+) of ", rest):
        return f"{plural(match[1])} of {rest[match.end() :]}"
    return re.sub("^its ", "their ", rest)


def asked(w: Writer, predicate: Predicate, many: bool) -> str:
    """As it follows "which films"."""
    if predicate.agent:
        return inverted(w, predicate.agent, predicate.words, predicate.negated)
    return finite(w, predicate.words, many, predicate.negated)


def relative(w: Writer, predicate: Predicate, many: bool, pronoun: str) -> str:
    """As it follows "films": a relative clause, or what is left of one."""
    if predicate.clings:
        return re.sub("^(is|lies) ", "", predicate.words)
    if predicate.agent:
        clause = finite(w, predicate.words, many=False, negated=predicate.negated)
        return f"{pronoun} {predicate.agent} {clause}"
    verb, _, rest = predicate.words.partition(" ")
    if verb in _COPULAS:
        if not re.match("(a|an|the|part) ", rest) and w.chance(0.75):
            return "not " * predicate.negated + rest
    elif (
        not predicate.negated
        and verb == w.book.verbs[verb][1]
        and verb not in _STATIVE
        and w.chance(0.6)
    ):
        rest = _after_plural(rest) if many and rest.startswith("its ") else rest
        return f"{'with' if verb == 'has' else participle(verb)} {rest}"
    return f"{pronoun} {finite(w, predicate.words, many, predicate.negated)}"


def clause(w: Writer, relation: Relation, other: str) -> Predicate:
    """That something has the relation to the one called `other`."""
    is_agent = w.pick([False] * len(relation.says) + [True] * len(relation.said))
    if is_agent:
        return Predicate(w.vary(*relation.said), agent=other)
    return Predicate(f"{w.vary(*relation.says)} {other}")


def link(relation: Relation, item: str, negated: bool = False) -> EntityConstraint:
    (hop,) = relation.chain
    return EntityConstraint(item, hop if relation.symmetric else hop.reversed(), negated=negated)


def related(w: Writer, relation: Relation, item: str) -> Predicate:
    """One of the item's own facts."""
    objects = w.objects(item, relation)
    other = w.pick(objects)
    if relation.many and relation.says and len(objects) > 1 and w.chance(0.2):
        both = w.rng.sample(objects, 2)
        names = w.vary("(both |){} and {}").format(*map(w.name, both))
        return Predicate(
            f"{w.vary(*relation.says)} {names}", tuple(link(relation, y) for y in both)
        )
    predicate = replace(
        clause(w, relation, w.name(other)),
        constraints=(link(relation, other),),
        contains=relation.contains,
        clings=relation.contains,
    )
    if relation.prefix == "demonym" and w.facts.values(other, "P1549") and w.chance(0.35):
        return replace(predicate, prefix=w.demonym(other))
    if relation.prefix == "name" and w.chance(0.3):
        if w.is_any(other, ["person", "band"]) and w.chance(0.5):
            return replace(predicate, owner=w.name(other))
        return replace(predicate, prefix=naming(other, w.bare_name(other)))
    return predicate


def unrelated(w: Writer, relation: Relation, item: str) -> Predicate:
    """The denial of a fact that others have and the item lacks."""
    others = w.objects(w.subject(relation), relation)
    other = w.pick([y for y in others if y not in w.facts.follow(item, relation.chain)])
    constraints = (link(relation, other, negated=True),)
    if relation.contains and w.chance(0.4):
        return Predicate(f"is {w.vary('outside( of|)')} {w.name(other)}", constraints)
    return replace(clause(w, relation, w.name(other)), constraints=constraints, negated=True)


def dated(w: Writer, date: Relation, item: str) -> Predicate:
    """As in "was born before 1900"."""
    words, when, time = some_time(w, year_of(w.pick(w.objects(item, date))), pointed=0.3)
    if words.startswith("until"):
        raise Unfit  # States last until a time; events don't.
    constraint = TemporalConstraint(when, time, date.path)
    return Predicate(f"{w.vary(*date.says)} {words}", (constraint,))


def comparative(w: Writer, measure: Relation, greater: bool) -> str:
    """As in "is taller", "has more inhabitants"; "than" may follow."""
    adjectives = measure.higher if greater else measure.lower
    options = [f"is {adjective}" for adjective in adjectives for _ in range(3)]
    options += [f"has {'more' if greater else 'fewer'} {noun}" for noun in measure.counted]
    if measure not in w.book.dates:
        degree = "(higher|larger|greater|bigger)" if greater else "(lower|smaller)"
        options += [f"has a {degree} {noun}" for noun in measure.nouns[:1]]
    return w.vary(*options)


def compared_to_item(w: Writer, measure: Relation, other: str) -> Predicate:
    greater = w.chance(0.65)
    comparison = Comparison.GREATER if greater else Comparison.LESS
    if measure.says and w.chance(0.5):
        order = "(after|later than)" if greater else "(before|before|earlier than)"
        words = f"{w.vary(*measure.says)} {w.vary(order)}"
    else:
        words = f"{comparative(w, measure, greater)} than"
    constraint = CompareConstraint(measure.path, comparison, other)
    return Predicate(f"{words} {w.name(other)}", (constraint,))


def compared_to_number(w: Writer, measure: Relation) -> Predicate:
    written, quantity = some_amount(w, measure)
    comparison = w.rng.choices(list(_BOUNDS), [12, 5, 2, 1])[0]
    bound, adverb = _BOUNDS[comparison]
    options = [f"has {bound} {noun}" for noun in measure.counted for _ in range(2)]
    for noun in measure.nouns[:2]:
        options.append(f"has {article(noun)} {noun} {adverb}")
    if measure.units:
        strict = {Comparison.GREATER: measure.higher, Comparison.LESS: measure.lower}
        options += [f"is {word} than {{}}" for word in strict.get(comparison, ())] * 3
        options += [f"is {bound} {word}" for word in measure.positive]
    constraint = CompareConstraint(measure.path, comparison, quantity)
    return Predicate(w.vary(*options).format(written), (constraint,))


# How a bound reads before a counted noun, and after the name of a measure.
_BOUNDS = {
    Comparison.GREATER: (
        "(more than|more than|over) {}",
        "(of more than|of over|over|above|greater than|exceeding|higher than) {}",
    ),
    Comparison.LESS: (
        "(less than|less than|under) {}",
        "(of less than|under|below|lower than|smaller than) {}",
    ),
    Comparison.AT_LEAST: ("(at least|at least|no less than) {}", "(of at least {}|of {} or more)"),
    Comparison.AT_MOST: ("(at most|no more than) {}", "(of at most {}|of {} or less)"),
}
