"""Questions that follow relations from a name, or from a description of something."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from kbqa.training.synthetic import groups
from kbqa.training.synthetic.heads import noun_for, occupation_of
from kbqa.training.synthetic.lists import describe
from kbqa.training.synthetic.orders import superlative_phrase
from kbqa.training.synthetic.phrase import Phrase, Unfit, extended, naming, plural
from kbqa.training.synthetic.phrasebook import Relation
from kbqa.training.synthetic.predicates import asked, clause, finite, inverted, link
from kbqa.training.synthetic.statements import statement_phrase
from kbqa.training.synthetic.writer import Writer
from query_graph.graph import SUBJECT, AlternativeConstraint, EntityConstraint, Form, QueryGraph

_PREPOSITION = re.compile(r"(.+) (to|for|in|behind)")
# A possessive can't follow a clause, and is clumsy after a long name.
_CAN_OWN = re.compile(r"(the )?⟦[^⟧]{,36}⟧('s \w+)?")
_STRANDED = re.compile(r" (in|from|by|to|of|at|for) (in|from|by|to|of|on|part)\b")  # "is from in"
_FRONTED = ("in", "on", "at", "by", "to", "for", "from")  # "In which city was X born?"


def named(w: Writer, item: str, kinds: Sequence[str] = ()) -> Phrase:
    """A name, sometimes after a noun that only says what it is: "the film Jaws"."""
    text = w.name(item)
    if w.chance(0.08) and w.is_any(item, ["work", "band", "company", "painting"]):
        text = f"the {noun_for(w, item, kinds)[1]} {naming(item, w.bare_name(item))}"
    elif w.chance(0.1) and w.is_any(item, ["work", "painting"]):
        text = f'"{text}"'
    elif w.chance(0.04) and w.is_any(item, ["city"]):
        text = f"the city of {text}"
    elif w.chance(0.08) and w.is_any(item, ["country", "us_state", "river", "planet", "element"]):
        noun, name = noun_for(w, item)[1], naming(item, w.bare_name(item))
        text = w.vary("the {0} (of |){1}", "the {0} {1}", "{1} the {0}").format(noun, name)
    elif w.chance(0.05) and w.is_person(item):
        noun, name = occupation_of(w, item)[1], naming(item, w.bare_name(item))
        text = w.vary("(the |the |){0} {1}", "{1}(,|) the {0}").format(noun, name)
    elif w.chance(0.1) and w.is_any(item, ["city", "town"]):
        around = w.pick([*w.facts.values(item, "P17"), *w.facts.values(item, "P131")])
        text = naming(item, f"{w.label(item)}{w.pick([', ', ' '])}{w.label(around)}")
    return Phrase(text, QueryGraph(item, ()), [item])


def noun_phrase(w: Writer, relation: Relation, owner: str, many: bool = False) -> str:
    """As in "the director of X" or "X's director"."""
    noun, preposition = w.pick(relation.nouns), "of"
    if match := _PREPOSITION.fullmatch(noun):
        noun, preposition = match.groups()
    noun = plural(noun) if many else noun
    if preposition == "of" and _CAN_OWN.fullmatch(owner) and w.chance(0.4):
        return f"{owner}'s {noun}"
    return f"the {noun} {preposition} {owner}"


def _by_noun(w: Writer, relation: Relation, x: str, words: dict[str, str], who: bool) -> str:
    many = relation.many and w.chance(0.55)
    phrase = noun_phrase(w, relation, x, many)
    verb = finite(w, words["is"] if w.chance(0.8) else "is", many).strip()
    if many and w.chance(0.2) and phrase.startswith("the "):
        return w.vary("list (all |)", "name (all |)", "give me all ") + phrase
    if w.chance(0.2):
        return w.frame("requests", phrase=phrase)
    if w.chance(0.14):  # As typed into a search box.
        return phrase.removeprefix("the ").replace("⟧'s ", w.vary("⟧ ", "⟧'s "))
    if who and w.chance(0.12):
        return f"what {verb} the {'names' if many else 'name'} of {phrase}"
    return f"{'who' if who else 'what'} {verb} {phrase}"


def _by_clause(w: Writer, relation: Relation, x: str, who: bool) -> str:
    is_agent = w.pick([False] * len(relation.says) + [True] * 2 * len(relation.said))
    words = w.vary(*(relation.said if is_agent else relation.says))
    acts = (is_agent or words.endswith(" by")) and not relation.impersonal
    many = False
    if relation.answers and not who and not (acts and w.chance(0.6)):
        many = relation.many and w.chance(0.5)
        noun = w.pick(relation.answers)
        which = f"{w.vary('(which|what)')} {plural(noun) if many else noun}"
    else:
        which = "who" if who or acts else "what"
    if is_agent:
        return f"{which} {finite(w, words, many)} {x}"
    verb, _, preposition = words.rpartition(" ")
    if preposition in _FRONTED and " " in which and w.chance(0.3):
        return f"{preposition} {which} {inverted(w, x, verb)}"
    if w.chance(0.08):
        return f"{x} {words} {which}"
    return f"{which} {inverted(w, x, words)}"


def question_about(w: Writer, relation: Relation, start: Phrase) -> Phrase:
    """Asks for what the relation leads to."""
    assert start.graph
    item = w.pick(start.referents)
    objects = w.objects(item, relation)
    words, x = w.agreement(item), start.text
    who = w.leads_to_people(relation, w.pick(objects))
    is_date = relation in w.book.dates
    has_clause = bool(relation.says or relation.said)
    ways = {
        "ask": min(2 * len(relation.ask), 6),
        "noun": min(2 * len(relation.nouns), 4),
        "counted": 3 * bool(relation.counted),
        "date" if is_date else "clause": (12 if is_date else 3) * has_clause,
    }
    match w.pick([way for way, share in ways.items() for _ in range(share)]):
        case "ask":
            template = w.vary(*relation.ask)
            if "{x}'s" in template and not _CAN_OWN.fullmatch(x):
                raise Unfit
            text = template.format(x=x, **words)
        case "noun":
            text = _by_noun(w, relation, x, words, who)
        case "counted":
            text = w.frame("counted", x=x, things=w.pick(relation.counted))
        case "date":
            text = f"{w.frame('when')} {inverted(w, x, w.vary(*relation.says))}"
        case _:
            text = _by_clause(w, relation, x, who)
    return w.marked(text, extended(start.graph, relation.chain), objects)


def forward(w: Writer) -> Phrase:
    relation = w.weighted(w.book.all_relations)
    return question_about(w, relation, named(w, w.subject(relation), relation.of))


def two_steps(w: Writer) -> Phrase:
    """One word for two hops, as in "grandfather"; in `forward` these are too rare to be learned."""
    relation = w.pick([relation for relation in w.book.relations if len(relation.chain) == 2])
    return question_about(w, relation, named(w, w.subject(relation), relation.of))


def of_either(w: Writer) -> Phrase:
    """As in "the capitals of A and B", "who wrote A or B"."""
    relation = w.weighted([r for r in w.book.relations if r.is_common and len(r.chain) == 1])
    first, second = w.subject(relation), w.subject(relation)
    names = w.vary("(either |){} or {}").format(w.name(first), w.name(second))
    graph = QueryGraph(first, (), (AlternativeConstraint(second),))
    return question_about(w, relation, Phrase(names, graph, [first]))


def backward(w: Writer) -> Phrase:
    """From a value to what has it, with no class noun unless the phrasebook gives one."""
    relation = w.weighted(
        [r for r in w.book.relations if (r.back or r.says or r.said) and not r.contains]
    )
    item = w.subject(relation)
    other = w.pick(w.objects(item, relation))
    if relation.back and w.chance(0.6):
        text = w.vary(*relation.back).format(y=w.name(other))
    else:
        predicate = clause(w, relation, w.name(other))
        if predicate.words.startswith(("is in ", "is from ", "lies ")):
            raise Unfit  # Without a noun, these could be any of several relations.
        text = f"{'who' if w.is_person(item) else 'what'} {asked(w, predicate, many=False)}"
    return w.marked(text, QueryGraph(other, (link(relation, other).hop,)), [item])


def count_of_values(w: Writer) -> Phrase:
    """As in "How many children does X have?"."""
    relation = w.weighted([r for r in w.book.relations if r.many and (r.nouns or r.answers)])
    item = w.subject(relation)
    if relation.answers and relation.says and (not relation.nouns or w.chance(0.5)):
        things = plural(w.pick(relation.answers))
        text = f"how many {things} {inverted(w, w.name(item), w.vary(*relation.says))}"
    else:
        noun = w.pick([noun for noun in relation.nouns if not _PREPOSITION.fullmatch(noun)])
        text = w.frame("counted", x=w.name(item), things=plural(noun))
    graph = QueryGraph(item, relation.chain, form=Form.COUNT)
    return w.marked(text, graph, w.objects(item, relation))


def _related_phrase(w: Writer) -> Phrase:
    """As in "the director of X", "the city where X was born"."""
    relations = [r for r in w.book.relations if len(r.chain) == 1]
    relation = w.weighted([r for r in relations if (r.nouns or r.described) and r.is_common])
    if relation.many and w.chance(0.75):
        raise Unfit  # "The X of Y" presumes that there is one.
    start = named(w, w.subject(relation), relation.of)
    assert start.graph
    objects = w.objects(start.referents[0], relation)
    if relation.described and (not relation.nouns or w.chance(0.7)):
        text = w.vary(*relation.described).format(x=start.text)
    elif relation.said and w.is_person(w.pick(objects)) and w.chance(0.3):
        text = f"the person who {w.vary(*relation.said)} {start.text}"
    elif relation.answers and relation.says and w.chance(0.6):
        text = (
            f"the {relation.answers[0]} {w.vary('(that |)')}{start.text} {w.vary(*relation.says)}"
        )
    else:
        text = noun_phrase(w, relation, start.text)
    return w.marked(text, extended(start.graph, relation.chain), objects)


def _group_phrase(w: Writer) -> Phrase:
    """As in "the film that stars A and B"."""
    group = groups.dated(w) if w.chance(0.2) else groups.linked(w, w.pick([1, 2, 2]))
    if group.head.is_human or all(p.contains or p.prefix for p in group.predicates):
        raise Unfit  # Too many would fit for "the" to be right.
    text = describe(w, group, many=False, the=True)
    return Phrase(text, group.graph(), [group.member])


def _onward(w: Writer, start: Phrase) -> list[Relation]:
    """The relations that lead on from a description without asking what it already says."""
    assert start.graph
    item = start.referents[0]
    said = {hop.property for hop in start.graph.chain if hop.source != SUBJECT}
    said |= {c.hop.property for c in start.graph.constraints if isinstance(c, EntityConstraint)}
    return [
        r
        for r in w.book.all_relations
        if r.is_common
        and r.chain[0].property not in said
        and len(r.chain) == 1
        and w.facts.values(item, r.chain[0].property)
        and w.is_any(item, r.of)
    ]


_DESCRIPTIONS: dict[Callable[[Writer], Phrase], int] = {
    _related_phrase: 74,
    superlative_phrase: 12,
    statement_phrase: 8,
    _group_phrase: 6,
}


def composed(w: Writer) -> Phrase:
    """A question about something that is described rather than named."""
    start = w.rng.choices(list(_DESCRIPTIONS), list(_DESCRIPTIONS.values()))[0](w)
    start = replace(start, referents=[w.pick(start.referents)])
    relation = w.weighted(_onward(w, start))
    question = question_about(w, relation, start)
    if _STRANDED.search(question.text):
        raise Unfit
    return question
