"""Questions about one statement: its qualifiers, its time, and its place among its like."""

import re
from collections.abc import Sequence
from string import Formatter

from kbqa.training.synthetic.facts import LABEL, YEAR
from kbqa.training.synthetic.numbers import Time, event_time, in_year, nth, some_time, year_of
from kbqa.training.synthetic.phrase import Phrase, Unfit, naming, plural
from kbqa.training.synthetic.phrasebook import Statement
from kbqa.training.synthetic.writer import Writer
from query_graph.graph import (
    SUBJECT,
    VALUE,
    EventTime,
    Hop,
    OrderConstraint,
    QueryGraph,
    RoleConstraint,
    TemporalConstraint,
    When,
)

_TRIES = 40  # To find an office among the many posts that are none.


def statement_question(w: Writer) -> Phrase:
    entry = w.weighted(w.book.statements)
    return _fill(w, entry, entry.ask)


def statement_phrase(w: Writer) -> Phrase:
    """As in "the first president of France", for a question to go on from."""
    entry = w.weighted([entry for entry in w.book.statements if entry.described])
    return _fill(w, entry, entry.described)


def _role(slot: str) -> str | None:
    role = SUBJECT if slot == "demonym" else slot.rpartition("_")[2]
    return role if role in (SUBJECT, VALUE) or role.startswith("P") else None


def _fill(w: Writer, entry: Statement, templates: Sequence[str]) -> Phrase:
    template = w.vary(*templates)
    slots = [slot for _, slot, _, _ in Formatter().parse(template) if slot]
    roles = list(filter(None, map(_role, slots)))
    row = _row(
        w, entry, frozenset([*roles, entry.source, entry.target, *[YEAR] * ("time" in slots)])
    )

    graph = QueryGraph(row[entry.source], (Hop(entry.property, entry.source, entry.target),))
    for role in roles:
        if role != entry.source:
            graph = graph.constrained(RoleConstraint(row[role], role))
    words = w.agreement(row[SUBJECT])
    for slot in slots:
        if slot == "time":
            year = year_of(row[YEAR])
            if entry.exact:
                words[slot], when, time = in_year(w, year)
            elif w.chance(0.33 if entry.property in ("P6", "P35", "P39") else 0.08):
                words[slot], when, time = event_time(w)
            else:
                words[slot], when, time = some_time(w, year, pointed=0.78)
            graph = graph.constrained(TemporalConstraint(when, time))
        elif slot in ("peer", "next"):
            peer = _row(w, entry, frozenset())[entry.target]
            words[slot], when, time = _beside(w, peer) if slot == "peer" else _following(w)
            graph = graph.constrained(TemporalConstraint(when, time))
            graph = graph.constrained(OrderConstraint(None, descending=when == When.BEFORE))
        elif slot in ("nth", "number"):
            is_long_line = entry.office or entry.title
            place = w.rng.randint(2, 45) if is_long_line and w.chance(0.6) else w.pick([2, 2, 3])
            words[slot] = nth(w, place) if slot == "nth" else str(place)
            graph = graph.constrained(OrderConstraint(None, False, offset=place - 1))
        elif slot not in words:
            words[slot] = _words(w, entry, row, slot)
    return w.marked(template.format(**words), graph, [row[entry.target]])


def _beside(w: Writer, peer: str) -> Time:
    when = w.pick([When.BEFORE, When.AFTER])
    return f"{w.vary('(|||right |just )')}{when} {w.name(peer)}", when, EventTime(peer)


def _following(w: Writer) -> Time:
    words, when, time = event_time(w)
    if when != When.AFTER:
        raise Unfit
    return words, when, time


def _row(w: Writer, entry: Statement, roles: frozenset[str]) -> dict[str, str]:
    if entry.title:  # Any place with a known ruler can be asked about at any time.
        place = w.favourite(w.facts.subjects(entry.property, None))
        holder = w.pick(w.facts.values(place, entry.property))
        return {SUBJECT: place, VALUE: holder, YEAR: f"{w.rng.randint(1900, 2022)}-"}
    for _ in range(_TRIES):
        row = w.favourite(w.facts.qualified(entry.property, roles))
        if not entry.office or any(
            map(w.book.patterns["office"].match, w.facts.values(row[VALUE], LABEL))
        ):
            return row
    raise Unfit


def _words(w: Writer, entry: Statement, row: dict[str, str], slot: str) -> str:
    match slot:
        case "when":
            return w.frame("when")
        case "title" | "titles":
            title = _title(w, entry, row[SUBJECT])
            return title if slot == "title" else plural(title)
        case "demonym":
            return w.demonym(row[SUBJECT])
        case "bare_subject" | "bare_value":
            item = row[slot.removeprefix("bare_")]
            return naming(item, w.bare_name(item))
        case "plural_value":
            title, of, place = w.label(row[VALUE]).partition(" of ")
            return naming(row[VALUE], plural(title.lower()) + of + place)
        case _:
            return w.name(row[slot])


def _title(w: Writer, entry: Statement, place: str) -> str:
    """What the place calls its head of state or of government."""
    for office in w.facts.values(place, entry.title):
        if match := re.match(r"(?:Federal )?([A-Za-z ]+?) of ", w.label(office)):
            title = match[1].lower()
            if entry.property == "P6" and title in ("president", "monarch", "king"):
                raise Unfit  # Some head a government too, but the title means the head of state.
            return w.vary("(king|queen|monarch)") if title in ("monarch", "king") else title
    if entry.property == "P6" and w.is_any(place, ["city", "town"]):
        return "mayor"
    if entry.property == "P6" and w.is_any(place, ["us_state"]):
        return "governor"
    raise Unfit
