"""Questions that supply their own candidates: yes or no, and "A or B?"."""

from kbqa.training.synthetic import predicates
from kbqa.training.synthetic.chains import noun_phrase
from kbqa.training.synthetic.heads import noun_for, occupation_of
from kbqa.training.synthetic.phrase import Phrase, Unfit, article, naming
from kbqa.training.synthetic.phrasebook import Relation
from kbqa.training.synthetic.predicates import Predicate, inverted
from kbqa.training.synthetic.writer import Writer
from query_graph.graph import (
    INSTANCES,
    ChoiceConstraint,
    Form,
    OrderConstraint,
    QueryGraph,
    backward,
)


def _whether(w: Writer, subject: str, predicate: Predicate) -> str:
    if predicate.agent:
        subject, words = predicate.agent, f"{predicate.words} {subject}"
    else:
        words = predicate.words
    if w.chance(0.12):
        return w.frame("whether", statement=f"{subject} {words}")
    return inverted(w, subject, words)


def _rival(w: Writer, relation: Relation) -> str:
    """What some other item has for the relation."""
    return w.pick(w.objects(w.subject(relation), relation))


def fact_check(w: Writer) -> Phrase:
    relation = w.weighted([r for r in w.book.relations if r.says or r.said or r.nouns])
    item = w.subject(relation)
    other = w.pick(w.objects(item, relation)) if w.chance(0.5) else _rival(w, relation)
    x, y = w.name(item), w.name(other)
    if (relation.says or relation.said) and (
        not relation.nouns or relation.contains or w.chance(0.8)
    ):
        text = _whether(w, x, predicates.clause(w, relation, y))
    else:
        phrase = noun_phrase(w, relation, x)
        if relation.many and phrase.startswith("the ") and "[" not in phrase:
            phrase = f"{article(phrase[4:])} {phrase[4:]}"
        subject, complement = (y, phrase) if relation.many or w.chance(0.8) else (phrase, y)
        text = _whether(w, subject, Predicate(f"{w.agreement(other)['is']} {complement}"))
    graph = QueryGraph(item, relation.chain, (ChoiceConstraint((other,)),), Form.YES_NO)
    return w.marked(text, graph, [other])


def existence_check(w: Writer) -> Phrase:
    """As in "Did X have children?"."""
    relation = w.weighted([relation for relation in w.book.all_relations if relation.whether])
    item = w.subject(relation)
    text = w.vary(*relation.whether).format(x=w.name(item))
    graph = QueryGraph(item, relation.chain, form=Form.YES_NO)
    return w.marked(text, graph, w.objects(item, relation))


def date_check(w: Writer) -> Phrase:
    """As in "Was X born before 1950?"."""
    date = w.weighted([date for date in w.book.dates if date.says])
    item = w.subject(date)
    predicate = predicates.dated(w, date, item)
    graph = QueryGraph(None, (), (ChoiceConstraint((item,)), *predicate.constraints), Form.YES_NO)
    if graph.items() != (item,):
        raise Unfit  # Against another item's date, it is a comparison.
    return Phrase(_whether(w, w.name(item), predicate), graph)


def class_check(w: Writer) -> Phrase:
    kinds = [kind for kind in w.book.kinds.values() if kind.nouns]
    kind = w.pick(kinds)
    item = w.favourite(w.facts.members(kind))
    peers = [k for k in kinds if k.via == kind.via]
    model = item if w.chance(0.5) else w.favourite(w.facts.members(w.pick(peers)))
    is_job = kind.via == "P106"
    cls, noun = occupation_of(w, model) if is_job else noun_for(w, model)
    words = f"{w.agreement(item)['is']} {article(noun)} {naming(cls, noun)}"
    chain = (backward("P106") if is_job else INSTANCES,)
    graph = QueryGraph(cls, chain, (ChoiceConstraint((item,)),), Form.YES_NO)
    return Phrase(_whether(w, w.name(item), Predicate(words)), graph)


def _alike(w: Writer, count: int) -> tuple[Relation, list[str], str]:
    """A measure, some items of one kind that have it, and a noun for them."""
    measure = w.weighted([*w.book.quantities, *(d for d in w.book.dates if d.higher)])
    first = w.subject(measure)
    kinds = w.book.kinds_named(measure.of) if measure.of else list(w.book.kinds.values())
    kind = w.pick([kind for kind in kinds if w.has_kind(first, kind)])
    pool = w.facts.subjects(measure.path, kind)
    return (
        measure,
        [first, *(w.favourite(pool) for _ in range(count - 1))],
        w.pick(kind.nouns or [""]),
    )


def comparison_check(w: Writer) -> Phrase:
    measure, (item, other), _ = _alike(w, 2)
    if w.chance(0.25):
        predicate = predicates.compared_to_number(w, measure)
    else:
        predicate = predicates.compared_to_item(w, measure, other)
    graph = QueryGraph(None, (), (ChoiceConstraint((item,)), *predicate.constraints), Form.YES_NO)
    return Phrase(_whether(w, w.name(item), predicate), graph)


def contest(w: Writer) -> Phrase:
    """As in "Which is larger, A or B?"."""
    measure, items, noun = _alike(w, 3 if w.chance(0.08) else 2)
    greater = w.chance(0.5 if measure.says else 0.8)
    *others, last = map(w.name, items)
    if measure.says and w.chance(0.5):
        adverb = "(later|last|more recently)" if greater else "(first|first|earlier)"
        words = w.vary(*(f"{says} {adverb}" for says in measure.says))
    elif len(items) > 2 or w.chance(0.08):
        words = f"is the {w.pick(measure.highest if greater else measure.lowest)}"
    else:
        words = predicates.comparative(w, measure, greater)
    which = "who" if w.is_person(items[0]) else w.vary(f"(which|which|which one|what|which {noun})")
    text = w.frame(
        "contests",
        which=which,
        wins=words,
        either=f"{', '.join(others)} or {last}",
        both=f"{', '.join(others)} and {last}",
    )
    constraints = (ChoiceConstraint(tuple(items)), OrderConstraint(measure.path, greater))
    return Phrase(text, QueryGraph(None, (), constraints))


def selection(w: Writer) -> Phrase:
    """As in "Which of A, B and C are over 100 km long?"."""
    measure, items, _ = _alike(w, w.pick([2, 3]))
    *others, last = map(w.name, items)
    predicate = predicates.compared_to_number(w, measure)
    claim = predicates.asked(w, predicate, many=w.chance(0.5))
    graph = QueryGraph(None, (), (ChoiceConstraint(tuple(items)), *predicate.constraints))
    return Phrase(f"which of {', '.join(others)} and {last} {claim}", graph)


def alternatives(w: Writer) -> Phrase:
    """As in "Was X born in A or B?"."""
    relation = w.weighted([r for r in w.book.relations if r.says or r.said])
    item = w.subject(relation)
    options = [w.pick(w.objects(item, relation)), _rival(w, relation)]
    w.rng.shuffle(options)
    either = " or ".join(map(w.name, options))
    predicate = predicates.clause(w, relation, either)
    if not predicate.agent:
        text = inverted(w, w.name(item), predicate.words)
    elif relation.impersonal:
        raise Unfit
    else:
        text = f"who {predicate.words} {w.name(item)}{w.pick(',,:')} {either}"
    return Phrase(text, QueryGraph(item, relation.chain, (ChoiceConstraint(tuple(options)),)))
