"""Plain questions about any property, worded from the KB's own labels and aliases."""

import re

from kbqa.training.synthetic.heads import noun_for
from kbqa.training.synthetic.phrase import Phrase, Unfit, naming, plural
from kbqa.training.synthetic.writer import Writer
from kbqa.wikidata.properties import Property
from query_graph.graph import (
    INSTANCES,
    Hop,
    OrderConstraint,
    QueryGraph,
    TypeConstraint,
    backward,
)
from query_graph.schema import Datatype

_SCANNED = 60  # Statements of each property; there are thousands of properties.
_WORDING = re.compile(r"[A-Za-z][-A-Za-z']{2,}( [-A-Za-z']+){,5}")
_UNFIT_NOUN = re.compile(
    r"^(is|was|of|in|by|from|to|for|the|an?) |\b(by|in|of|on|to|at|from|for|with|as)$|^\w+[^e]ed$"
)


def _wording(w: Writer, property: Property) -> tuple[str, str]:
    """One of the property's names, and its part of speech."""
    # Aliases are loose ("emperor" for head of state), so the phrasebook's wording outranks them.
    is_worded = any(relation.path == property.id for relation in w.book.all_relations)
    by_alias = property.aliases and w.chance(0.1 if is_worded else 0.4)
    name = w.pick(property.aliases) if by_alias else property.label
    name = re.sub(r"\(s\)| \(.*\)", "", name)
    housekeeping = w.book.patterns["housekeeping"]
    if not _WORDING.fullmatch(name) or housekeeping.search(f"{property.label} {name}"):
        raise Unfit
    if w.book.patterns["participle"].search(name):
        return re.sub("^(is|was) ", "", name), "participle"
    if role := re.fullmatch(r"(?:is )?(?:an? |the )?(\w+( \w+)? of)", name):
        return role[1], "role"
    if name.startswith("has ") and not _UNFIT_NOUN.search(name[4:]):
        return name[4:], "noun"
    if w.book.patterns["verb"].search(name):
        return name, "verb"
    if _UNFIT_NOUN.search(name):
        raise Unfit
    return name, "noun"


def plain(w: Writer) -> Phrase:
    property = w.pick(w.facts.properties)
    words, part = _wording(w, property)
    subjects = w.facts.subjects(property.id, None, _SCANNED)
    if not w.chance(0.2 + len(subjects) / 20):
        raise Unfit  # What the KB seldom states, people seldom ask.
    item = w.favourite(subjects)
    # Backwards, "the owner of X" would be a rival reading to the property "owner".
    if property.datatype == Datatype.ITEM and part != "role" and w.chance(0.3):
        other = w.pick(w.facts.values(item, property.id))
        graph = QueryGraph(other, (backward(property.id),))
        if w.is_person(item) or w.chance(0.4):
            return Phrase(w.frame(f"{part}_back", p=words, y=w.name(other)), graph)
        cls, noun = noun_for(w, item)
        nouns = {"k": naming(cls, noun), "ks": naming(cls, plural(noun))}
        text = w.frame(f"{part}_typed", p=words, y=w.name(other), **nouns)
        return Phrase(text, graph.constrained(TypeConstraint(cls)))
    if property.datatype == Datatype.QUANTITY and part == "noun" and w.chance(0.25):
        cls, noun = noun_for(w, item)
        descending = w.chance(0.7)
        text = w.frame(
            "noun_highest" if descending else "noun_lowest", p=words, k=naming(cls, noun)
        )
        return Phrase(
            text, QueryGraph(cls, (INSTANCES,), (OrderConstraint(property.id, descending),))
        )
    return Phrase(w.frame(part, p=words, x=w.name(item)), QueryGraph(item, (Hop(property.id),)))
