"""What the networks should say of an example: its branches, tied to the words that name them."""

from dataclasses import dataclass, field
from math import isclose

from kbqa.datasets.example import Example
from kbqa.linking.linker import Link
from kbqa.linking.literals import Literal, find_literals
from kbqa.linking.question import Name, Question, overlap
from kbqa.linking.tagger import MAX_NAME_WORDS
from kbqa.ranker.inputs import literal_anchor
from kbqa.ranker.vocabulary import USES, Slot
from query_graph.branches import Branch, branches, key_hop, sorting
from query_graph.graph import INSTANCES, Hop, Quantity, backward

_CLASS_HOPS = (INSTANCES, backward("P106"))  # Occupations are asked for as classes are.


@dataclass(slots=True)
class Target:
    source: Name | Literal
    branch: Branch | None  # None: a number that the gold graph leaves out.
    hops: dict[Slot, Hop] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)

    @property
    def item(self) -> str | None:
        anchor = self.branch.anchor if self.branch else None
        return anchor if isinstance(anchor, str) else None


@dataclass(slots=True)
class Sample:
    example: Example
    question: Question
    targets: list[Target]  # The topic's first.
    implied: Branch | None = None


def to_sample(example: Example) -> Sample | None:
    """None if the gold graph needs something that the question's words don't supply."""
    question = Question.parse(example.question, example.lang)
    sample = Sample(example, question, [])
    if example.graph is None:
        return sample
    literals = find_literals(question)
    for branch in branches(example.graph):
        if (branch.use, len(branch.path)) not in USES:
            return None
        if isinstance(branch.anchor, str) and branch.anchor not in example.spans:
            if not sample.targets:
                return None
            sample.implied = sample.implied or branch
            continue
        source = _source(branch, example, question, literals)
        if source is None or any(overlap(source.span, t.source.span) for t in sample.targets):
            return None
        hops = {Slot.FIRST: branch.path[0], Slot.LAST: branch.path[-1]} if branch.path else {}
        if branch.reference:
            hops[Slot.REFERENCE] = key_hop(branch.reference)
        sample.targets.append(Target(source, branch, hops))
    if not sample.targets or not sample.targets[0].item:
        return None
    if order := sorting(example.graph):
        for target in sample.targets:
            target.hops |= dict(zip((Slot.SORT_KEY, Slot.LAST), order.path, strict=False))
    spans = [target.source.span for target in sample.targets]
    unused = (lit for lit in literals if not any(overlap(lit.span, span) for span in spans))
    sample.targets += [Target(literal, None) for literal in unused]
    return sample


def _source(
    branch: Branch, example: Example, question: Question, literals: list[Literal]
) -> Name | Literal | None:
    if not isinstance(branch.anchor, str):
        return next((literal for literal in literals if _spells(literal, branch)), None)
    span = question.word_range(example.spans[branch.anchor])
    if span is None or span[1] - span[0] > MAX_NAME_WORDS:
        return None
    return Name(span, is_class=any(hop in _CLASS_HOPS for hop in branch.path[:1]))


def _spells(literal: Literal, branch: Branch) -> bool:
    match literal_anchor(literal, branch.use), branch.anchor:
        case Quantity(written), Quantity(meant):
            return isclose(written, meant, rel_tol=1e-3)
        case written, meant:
            return written == meant
