"""Follow-ups with a pronoun: "Where was he born?"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from kbqa.conversation.turns import Request, Turn, Unresolved
from kbqa.result import Entity
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.names import normalise
from query_graph import terms


class Kind(Enum):
    MAN = auto()
    WOMAN = auto()
    PERSON = auto()  # Of another or an unrecorded gender.
    THING = auto()
    CLASS = auto()


_FITS = {
    **dict.fromkeys(("he", "him", "his"), (Kind.MAN, Kind.PERSON)),
    **dict.fromkeys(("she", "her"), (Kind.WOMAN, Kind.PERSON)),
    **dict.fromkeys(("it", "its", "there"), (Kind.THING,)),
    **dict.fromkeys(("they", "them", "their"), (Kind.THING, Kind.PERSON, Kind.MAN, Kind.WOMAN)),
}
_GENDERS = {
    "Q6581097": Kind.MAN,
    "Q2449503": Kind.MAN,
    "Q6581072": Kind.WOMAN,
    "Q1052281": Kind.WOMAN,
}
_MAX_ANSWERS = 30  # Of a longer list, a pronoun means no single one.

_PRONOUN = re.compile(rf"(?<![\w'’-])({'|'.join(_FITS)})(?![\w-])", re.IGNORECASE)
_VERB = r"is|are|was|were|do|does|did"
_OPENING = re.compile(rf"(?:(?:wh\w+|how)(?: \w+){{0,2}} )?(?:{_VERB}) |wh\w+['’]s ", re.IGNORECASE)
_EMPTY_THERE = re.compile(
    rf"\b(?:{_VERB}|has|have) there\b|\bthere(?: (?:{_VERB}|has|have)|['’]s)\b", re.IGNORECASE
)
_SUBORDINATE = re.compile(r". (?:when|while|after|before|since|until|where|that) $", re.IGNORECASE)
_AFTER_OBJECT = re.compile(r"\W*$| (?:in|on|at|as|to|from|for|with|by|of)\b", re.IGNORECASE)


def find_pronouns(text: str) -> list[re.Match[str]]:
    """Not the "there" of "are there", nor the titles "It" and "Her", nor "IT"."""
    empty = [match.span() for match in _EMPTY_THERE.finditer(text)]
    return [
        match
        for match in _PRONOUN.finditer(text)
        if not any(start <= match.start() < end for start, end in empty)
        and (match[0].islower() or match.start() == 0 or text.isupper())
    ]


def opens_question(pronoun: re.Match[str]) -> bool:
    """Whether it is plain, as in "Where was he", that it refers to something said earlier."""
    before = pronoun.string[: pronoun.start()]
    return bool(_OPENING.fullmatch(before))


def is_bound(pronoun: re.Match[str], entities: Iterable[Entity]) -> bool:
    """Whether it is part of a name, or refers to one that comes before it in its question."""
    may_refer_back = _is_possessive(pronoun) or _SUBORDINATE.search(
        pronoun.string[: pronoun.start()]
    )
    return any(
        (entity.end <= pronoun.start() and may_refer_back)
        or (
            entity.start <= pronoun.start() < entity.end
            and entity.end - entity.start > len(pronoun[0])
            and pronoun[0].lower() in normalise(entity.label).split()
        )
        for entity in entities
    )


def resolve(pronoun: re.Match[str], turns: Sequence[Turn], kb: KnowledgeBase) -> Request:
    """The question with a name for the pronoun: that of the latest item that fits it."""
    word = pronoun[0].lower()
    groups = _candidates(word, turns)
    kinds = _kinds(kb, {id for group in groups for id in list(group)[:_MAX_ANSWERS]})
    fitting = [
        fit
        for group in groups
        if (fit := {id: group[id] for id in group if kinds.get(id) in _FITS[word]})
    ]
    if not fitting:
        raise Unresolved(f'nothing said so far fits "{word}"; use a name')
    if len(fitting[0]) > 1:
        *names, last = list(fitting[0].values())[:3]
        others = " or another" if len(fitting[0]) > 3 else ""
        raise Unresolved(f'"{word}" could be {", ".join(names)} or {last}{others}; use a name')
    ((id, name),) = fitting[0].items()
    rival = next((group[other] for group in fitting for other in group if other != id), None)
    phrase = f"in {name}" if word == "there" else f"{name}'s" if _is_possessive(pronoun) else name
    before, after = pronoun.string[: pronoun.start()], pronoun.string[pronoun.end() :]
    if word == "there" and before.lower().endswith((" from ", " in ", " to ")):
        phrase = name
    hint = rival and f'"{word}" was taken for {name}, or else ask "what about {rival}?"'
    return Request(before + phrase + after, {name: id}, is_follow_up=True, hint=hint)


def _is_possessive(pronoun: re.Match[str]) -> bool:
    if (word := pronoun[0].lower()) == "her":
        return not _AFTER_OBJECT.match(pronoun.string, pronoun.end())
    return word in ("his", "its", "their")


def _candidates(word: str, turns: Sequence[Turn]) -> list[dict[str, str]]:
    """Groups of items, by id with their labels, from the likeliest to the least."""
    groups = []
    for turn in reversed(turns):
        result = turn.result
        answers = {str(a.value): a.label for a in result.answers if a.kind == "item"}
        named = {entity.id: entity.label for entity in result.entities}
        # In a run of questions about "it", the answers don't change the subject.
        is_subject = turn.request.is_follow_up and word in ("it", "its")
        groups += [named, answers] if is_subject else [answers, named]
        if not result.answers and not turn.request.is_follow_up:
            break  # It may mean the answer that wasn't found, so nothing older will do.
    return groups


def _kinds(kb: KnowledgeBase, ids: set[str]) -> dict[str, Kind]:
    if not ids:
        return {}
    values = f"VALUES ?i {{ {' '.join(map(terms.item, sorted(ids)))} }}"
    union = " UNION ".join(
        f"{{ {values} ?i wdt:{property} ?{name} }}"
        for property, name in (("P21", "gender"), ("P31", "class"), ("P279", "parent"))
    )
    facts: defaultdict[str, set[str]] = defaultdict(set)
    for row in kb.select(terms.with_prefixes(f"SELECT * WHERE {{ {union} }}")):
        ids_in_row = {name: term.value.removeprefix(terms.ENTITY) for name, term in row.items()}
        facts[ids_in_row.pop("i")].update(*ids_in_row.items())
    return {id: _kind(facts[id]) for id in ids}


def _kind(facts: set[str]) -> Kind:
    if gendered := [kind for gender, kind in _GENDERS.items() if gender in facts]:
        return gendered[0]
    if facts & {"gender", "Q5"}:
        return Kind.PERSON
    return Kind.CLASS if "parent" in facts else Kind.THING
