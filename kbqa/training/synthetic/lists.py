"""A group in words, and the questions that list or count its members."""

from dataclasses import replace

from kbqa.training.synthetic.groups import Group
from kbqa.training.synthetic.phrase import Phrase, Unfit
from kbqa.training.synthetic.predicates import asked, relative
from kbqa.training.synthetic.writer import Writer
from query_graph.graph import (
    Form,
)

_HEAD_COUNTS = ("live", "reside", "speak", "spoke", "work")


def describe(w: Writer, group: Group, many: bool, before: str = "", the: bool = False) -> str:
    """As in "the largest French cities on the Rhône", where "largest" is `before`."""
    noun = group.head.many if many else group.head.one
    pronoun = w.vary("(who|who|that)" if group.head.is_human else "(that|that|which)")
    determiner, prefix = "the" * the, ""
    phrases: list[str] = []
    clauses: list[str] = []
    for predicate in sorted(group.predicates, key=lambda p: not p.clings):
        if predicate.owner and determiner == "the":
            determiner = f"{predicate.owner}'s"
        elif predicate.prefix and not prefix:
            prefix = predicate.prefix
        else:
            text = relative(w, predicate, many, pronoun)
            if text.startswith(f"{pronoun} "):
                # English drops the pronoun before another subject: "films X directed".
                is_dropped = predicate.agent and len(group.predicates) == 1 and w.chance(0.5)
                clauses.append(text.removeprefix(pronoun) if is_dropped else text)
            else:
                follows = len(phrases) > sum(p.clings for p in group.predicates)
                phrases.append(
                    f"{'but' if predicate.negated else 'and'} {text}"
                    if follows and w.chance(0.6)
                    else text
                )
    words = [determiner, before, prefix, noun, *phrases, " and ".join(clauses)]
    return " ".join(" ".join(words).split())


def _which(w: Writer, group: Group, many: bool, opening: str) -> str:
    """The last predicate is the question's verb; any others describe the noun."""
    *others, last = group.predicates
    first = group.predicates[0]
    can_join = len(others) == 1 and not (first.agent or first.prefix or first.clings or last.agent)
    if can_join and w.chance(0.6):
        joint = "but" if last.negated else "and"
        subject = describe(w, replace(group, predicates=[]), many)
        return f"{opening} {subject} {asked(w, first, many)} {joint} {asked(w, last, many)}"
    if others and opening != "what" and w.chance(0.6 if first.owner else 0.08):
        subject = f"of {describe(w, replace(group, predicates=others), many=True, the=True)}"
    else:
        subject = describe(w, replace(group, predicates=others), many)
    if subject in ("person", "people") and opening != "how many" and w.chance(0.7):
        return f"who {asked(w, last, many=False)}"
    if last.contains and not last.agent and many and last.words.startswith("is in "):
        return f"{opening} {subject} {w.vary('are( there|)')} {last.words.removeprefix('is ')}"
    return f"{opening} {subject} {asked(w, last, many)}"


def listing(w: Writer, group: Group) -> Phrase:
    if group.predicates and not group.predicates[-1].prefix and w.chance(0.65):
        text = _which(w, group, w.chance(0.8), w.vary("(which|which|what)"))
    elif any(predicate.owner for predicate in group.predicates):
        things = describe(w, group, many=True, the=True)
        text = w.vary("(list|name|show me|what are|give me) ", "") + things
    else:
        text = w.frame("listings", things=describe(w, group, many=True))
    return Phrase(text, group.graph())


def counting(w: Writer, group: Group) -> Phrase:
    if group.head.many == "people" and any(
        p.words.startswith(_HEAD_COUNTS) for p in group.predicates
    ):
        raise Unfit  # The KB states inhabitants, speakers and staff as a number.
    if group.predicates and not group.predicates[-1].prefix and w.chance(0.75):
        text = _which(w, group, True, "how many")
    else:
        text = w.frame("counts", things=describe(w, group, many=True))
    return Phrase(text, replace(group.graph(), form=Form.COUNT))
