"""Follow-ups that give only what changes: "and in 1990?", "what about Spain?"."""

import re

from kbqa.conversation.turns import Request, Turn, Unresolved
from kbqa.linking.literals import find_literals
from kbqa.linking.question import Question, Span, overlap
from kbqa.result import Entity
from kbqa.wikidata.items import Item, describe
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.names import normalise

_SEARCH_LIMIT = 10
_WHEN = r"(?:(?:in|on|during|before|after|since|until|between|from|as of) )(?:the (?:year )?)?"
_LEAD = re.compile(r"(?:and,? )?(?:(?:what|how) about )?(?=[^ ?!.])|", re.IGNORECASE)
_OWN_QUESTION = re.compile(
    r"(?:wh(?:o|om|ose|at|en|ere|ich|y)|how|is|are|was|were|do|does|did|has|have|list|name)\b",
    re.IGNORECASE,
)
_TIME_LEAD = re.compile(rf"(?:{_WHEN}|the )?", re.IGNORECASE)
_TIME_BEFORE = re.compile(rf"\b(?:{_WHEN})$", re.IGNORECASE)
_PRESENT = re.compile(r" (?:right now|now|today|currently|current)\b")
_PREPOSITION = re.compile(r"(?:in|of|for|by|from|with) ", re.IGNORECASE)


def split_lead(text: str) -> tuple[str, bool]:
    """The text less any "and" or "what about", and whether it is then only a fragment."""
    lead = _LEAD.match(text)
    assert lead
    rest = text[lead.end() :]
    is_bare_time = is_time(rest) and bool(re.match(_WHEN, rest, re.IGNORECASE))
    return rest, is_bare_time or (bool(lead[0]) and not _OWN_QUESTION.match(rest))


def has_time(turn: Turn) -> bool:
    return bool(_times(turn.result.question))


def complete(fragment: str, last: Turn, kb: KnowledgeBase) -> Request:
    """The last question, with the fragment in place of the part that it resembles."""
    fragment = fragment.rstrip(" ?!.")
    if is_time(fragment) or _PRESENT.fullmatch(f" {fragment.lower()}"):
        return _retimed(fragment, last.result.question, last.names())
    if not last.result.entities:
        raise Unresolved("the last question was not understood; ask this one in full")
    if time := next((s for s in _times(fragment) if s[0] and is_time(fragment[s[0] :])), None):
        named = _with_name(fragment[: time[0]].strip(), last, kb)  # "Spain in 1990"
        return _retimed(fragment[time[0] :], named.question, dict(named.items))
    return _with_name(fragment, last, kb)


def _times(text: str) -> list[Span]:
    """Where the text gives a time, its preposition included."""
    question = Question.parse(text)
    spans = [question.characters(lit.span) for lit in find_literals(question) if lit.period]
    return [
        (lead.start() if (lead := _TIME_BEFORE.search(text[:start])) else start, end)
        for start, end in spans
    ]


def is_time(fragment: str) -> bool:
    text = fragment.rstrip(" ?!.")
    return bool(text) and any(
        end == len(text) and _TIME_LEAD.fullmatch(text[:start]) for start, end in _times(text)
    )


def _retimed(time: str, question: str, names: dict[str, str]) -> Request:
    named = [m.span() for name in names for m in re.finditer(re.escape(name), question)]
    old = [*_times(question), *((m.start() + 1, m.end()) for m in _PRESENT.finditer(question))]
    old = [span for span in old if not any(overlap(span, name) for name in named)]
    has_preposition = re.match(_WHEN, time, re.IGNORECASE) or not is_time(time)
    if not has_preposition:  # "Before 1900", and then "and 1950?", keeps its "before".
        kept = old and re.match(r"(before|after|since|until) ", question[old[0][0] :], re.I)
        time = f"{kept[1] if kept else 'in'} {time}"
    for start, end in sorted(old, reverse=True):
        question = question[:start].rstrip() + question[end:]
    return Request(f"{question.strip(' ,?!.')} {time}?", names, is_follow_up=True)


def _with_name(fragment: str, last: Turn, kb: KnowledgeBase) -> Request:
    lang = last.result.lang or "en"
    name = fragment[lead.end() :] if (lead := _PREPOSITION.match(fragment)) else fragment
    (hits,) = kb.search([name], lang, _SEARCH_LIMIT)
    entities = last.result.entities
    items = describe(kb, [*(hit.id for hit in hits), *(entity.id for entity in entities)], lang)
    known = {entity: items.get(entity.id, Item(entity.id)) for entity in entities}
    exact = [hit for hit in hits if normalise(hit.matched) == normalise(name)]
    # After Texas, "Georgia" is the state; after Spain, the country.
    for hit in exact or hits:
        classes = set(items[hit.id].classes) if hit.id in items else set()
        shared = {entity: len(classes & set(item.classes)) for entity, item in known.items()}
        if any(shared.values()):
            return _replaced(last, max(shared, key=shared.__getitem__), name, hit.id)
    subjects = [entity for entity, item in known.items() if not item.is_class] or list(known)
    if len(subjects) > 1:
        raise Unresolved(f'it is unclear what "{name}" replaces; ask the question in full')
    subject = subjects[0]
    is_a_thing = bool(exact) and exact[0].id in items and not items[exact[0].id].is_class
    if name.islower() and not is_a_thing and (exact or name.startswith("the ") or not hits):
        attribute = name.removeprefix("the ")  # "And the population?"
        question = f"What is the {attribute} of {subject.label}?"
        return Request(question, {subject.label: subject.id}, is_follow_up=True)
    return _replaced(last, subject, name, None)


def _replaced(last: Turn, old: Entity, name: str, id: str | None) -> Request:
    question = last.result.question
    names = {kept: kept_id for kept, kept_id in last.names().items() if kept_id != old.id}
    before = re.sub(r"\bthe $", "", question[: old.start], flags=re.IGNORECASE)
    items = names | {name: id} if id else names
    return Request(before + name + question[old.end :], items, is_follow_up=True)
