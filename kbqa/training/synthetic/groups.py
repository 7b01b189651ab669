"""Groups: the things that fit a noun and some predicates, made from the facts of one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kbqa.training.synthetic import predicates
from kbqa.training.synthetic.heads import Head, head_for, named_head
from kbqa.training.synthetic.numbers import some_time, year_of
from kbqa.training.synthetic.phrase import GENDERS, Unfit, naming, plural
from kbqa.training.synthetic.phrasebook import Relation
from kbqa.training.synthetic.predicates import Predicate
from kbqa.training.synthetic.writer import Writer
from query_graph.graph import (
    INSTANCES,
    AlternativeConstraint,
    Constraint,
    EntityConstraint,
    QueryGraph,
    TemporalConstraint,
    TypeConstraint,
    backward,
)


@dataclass(frozen=True, slots=True)
class Group:
    member: str  # The item whose facts the description was made from.
    head: Head
    predicates: Sequence[Predicate]

    def graph(self, *more: Constraint) -> QueryGraph:
        """The topic is the narrowest name: else a place, else an occupation, else the class."""
        ordered = sorted(self.predicates, key=lambda predicate: predicate.contains)
        constraints = [*(c for p in ordered for c in p.constraints), *self.head.constraints, *more]
        for n, constraint in enumerate(constraints):
            rest = (*constraints[:n], *constraints[n + 1 :])
            match constraint:
                case EntityConstraint(item, hop, negated=False) if item not in GENDERS.values():
                    return QueryGraph(item, (hop,), rest)
                case TypeConstraint(item):
                    return QueryGraph(item, (INSTANCES,), rest)
        raise Unfit


def _is_sayable_of(relation: Relation) -> bool:
    return bool(relation.says or relation.said) and len(relation.chain) == 1


def _relations_of(w: Writer, item: str, used: Sequence[Relation]) -> list[Relation]:
    return [
        r
        for r in applying(w, [r for r in w.book.relations if r.is_common], item)
        if _is_sayable_of(r)
        and not any(r.path == u.path or (r.contains and u.contains) for u in used)
    ]


def _further(w: Writer, item: str, count: int, used: Sequence[Relation] = ()) -> list[Predicate]:
    """More of the item's facts, with a liking for where it is from and who made it."""
    found, used = [], list(used)
    for _ in range(count):
        relations = _relations_of(w, item, used)
        usual = [r for r in relations if r.prefix or r.contains]
        used.append(w.weighted(usual if usual and w.chance(0.75) else relations))
        found.append(predicates.related(w, used[-1], item))
    return found


def linked(w: Writer, names: int) -> Group:
    relation = w.weighted([r for r in w.book.relations if _is_sayable_of(r)])
    item = w.subject(relation)
    facts = [*_further(w, item, names - 1, [relation]), predicates.related(w, relation, item)]
    if relation.subjects and w.chance(0.7):
        noun = w.pick(relation.subjects)
        return Group(item, Head(noun, plural(noun), is_human=w.is_person(item)), facts)
    return Group(item, head_for(w, item, relation.of), facts)


def measured(w: Writer, measure: Relation, names: int) -> Group:
    item = w.subject(measure)
    if names and w.chance(0.25) and w.is_any(item, ["country"]):
        return _members(w, item)
    return Group(item, head_for(w, item, measure.of), _further(w, item, names))


def _members(w: Writer, country: str) -> Group:
    """As in "NATO members"."""
    body = w.favourite(sorted(w.facts.values(country, "P463"), key=lambda id: int(id[1:])))
    noun, constraints = w.vary("(member|member state)"), (EntityConstraint(body, backward("P463")),)
    prefix = naming(body, w.short_name(body)) * w.chance(0.6)
    of_body = Predicate(f"is of {w.name(body)}", constraints, prefix=prefix, clings=True)
    return Group(country, Head(noun, plural(noun)), [of_body])


def _besides(group: Group, predicate: Predicate) -> Group:
    return replace(group, predicates=[*group.predicates, predicate])


def negated(w: Writer) -> Group:
    group = linked(w, 1)
    denial = predicates.unrelated(w, w.weighted(_relations_of(w, group.member, [])), group.member)
    return _besides(group if w.chance(0.85) else replace(group, predicates=[]), denial)


def dated(w: Writer) -> Group:
    date = w.weighted([date for date in w.book.dates if date.says])
    group = measured(w, date, w.pick([0, 1, 1, 1, 1, 2]))
    return _besides(group, predicates.dated(w, date, group.member))


def made_then(w: Writer) -> Group:
    """As in "films that X directed in 1990": the time is that of the work."""
    date = w.weighted([date for date in w.book.dates if date.path == "P577"])
    item = w.subject(date)
    maker = w.weighted([r for r in _relations_of(w, item, []) if r.said])
    deed = predicates.related(w, maker, item)
    words, when, time = some_time(w, year_of(w.pick(w.objects(item, date))), pointed=0.5)
    constraints = (*deed.constraints, TemporalConstraint(when, time, date.path))
    dated = Predicate(f"{deed.words} {words}", constraints, deed.agent)
    return Group(item, head_for(w, item, date.of), [dated])


def either(w: Writer) -> Group:
    """As in "books written by A or B"."""
    relation = w.weighted([r for r in w.book.relations if r.is_common and _is_sayable_of(r)])
    item = w.subject(relation)
    first, second = (w.pick(w.objects(x, relation)) for x in (item, w.subject(relation)))
    names = w.vary("(either |){} or {}").format(w.name(first), w.name(second))
    constraints = (predicates.link(relation, first), AlternativeConstraint(second))
    predicate = replace(predicates.clause(w, relation, names), constraints=constraints)
    return Group(item, head_for(w, item, relation.of), [predicate])


def compared(w: Writer) -> Group:
    to_item = w.chance(0.3)
    measure = w.weighted([*w.book.quantities, *(w.book.dates if to_item and w.chance(0.5) else ())])
    group = measured(w, measure, w.pick([0, 1, 1]))
    if to_item:
        return _besides(group, predicates.compared_to_item(w, measure, group.member))
    return _besides(group, predicates.compared_to_number(w, measure))


def whole_class(w: Writer) -> Group:
    kind = w.pick([k for k in w.book.kinds.values() if k.nouns and k.via == "P31"])
    cls = w.class_of(kind)
    head = named_head(cls, w.pick(kind.nouns), TypeConstraint(cls))
    return Group(w.pick(w.facts.members(kind)), head, [])


def belonging(w: Writer) -> Group:
    """The values of one item's relation, as in "the children of X"."""
    relations = [r for r in w.book.relations if r.many and r.is_common and len(r.chain) == 1]
    relation = w.weighted(relations)
    owner = w.subject(relation)
    noun = w.pick([noun for noun in relation.nouns if not noun.endswith((" in", " for"))])
    one, many = (
        w.marked(n, QueryGraph(None, ()), w.objects(owner, relation)) for n in (noun, plural(noun))
    )
    assert one.graph
    member, name = w.pick(one.referents), w.name(owner)
    constraints = (EntityConstraint(owner, relation.chain[0]),)
    of_owner = Predicate(f"is of {name}", constraints, owner=name * w.chance(0.5), clings=True)
    return Group(
        member, Head(one.text, many.text, one.graph.constraints, w.is_person(member)), [of_owner]
    )


def some_of_belonging(w: Writer) -> Group:
    group = belonging(w)
    if w.chance(0.35):
        date = w.weighted(applying(w, [d for d in w.book.dates if d.says], group.member))
        return _besides(group, predicates.dated(w, date, group.member))
    if w.chance(0.5):
        relation = w.weighted(_relations_of(w, group.member, []))
        return _besides(group, predicates.unrelated(w, relation, group.member))
    return _besides(group, *_further(w, group.member, 1))


def applying(w: Writer, relations: Sequence[Relation], item: str) -> list[Relation]:
    """Those that are said of the item's kind, and that the KB states of it."""
    return [
        relation
        for relation in relations
        if relation.of
        and w.facts.values(item, relation.chain[0].property)
        and w.is_any(item, relation.of)
    ]
