"""A question's candidate readings, and which of its words each leaves unexplained."""

from collections.abc import Iterator
from dataclasses import dataclass

from kbqa.linking.languages import negations
from kbqa.linking.linker import Link
from kbqa.linking.literals import Literal
from kbqa.linking.question import Name, Question, Span, overlap
from kbqa.linking.tagger import Tags
from kbqa.ranker.mention import RankedMention
from kbqa.wikidata.names import normalise
from query_graph.branches import Use
from query_graph.generator import Candidate, Scored

Reading = Candidate[RankedMention]


@dataclass(frozen=True, slots=True)
class Parse:
    question: Question
    tags: Tags
    literals: list[Literal]
    readings: list[Reading]

    def unused_names(self, reading: Reading) -> dict[Name, float]:
        """The names that the reading passes over, with the tagger's log-odds."""
        names = self.tags.names.items()
        return {name: odds for name, odds in names if not self._explains(reading, name.span)}

    def unused_literals(self, reading: Reading) -> list[Literal]:
        return [lit for lit in self.literals if not self._explains(reading, lit.span)]

    def unused_negations(self, reading: Reading) -> list[Span]:
        words = map(self.question.word_range, negations(self.question.plain, self.question.lang))
        spans = [span for span in words if span and not self._explains(reading, span)]
        return spans[sum(branch.value.use == Use.NOT for _, branch in reading.used) :]

    def _explains(self, reading: Reading, span: Span) -> bool:
        """Words are also of use if they tell which item is meant: "the 1997 film Titanic"."""
        words = set(normalise(self.question.phrase(span)).split())
        for mention, (link, _) in links(reading):
            item = link.item
            if words <= set(normalise(f"{item.label} {item.description} {link.matched}").split()):
                return True
            if overlap(mention.span, span):
                # A name that swallowed a number, "Spain 1990", has not accounted for it.
                return not any(span == lit.span and lit.period for lit in self.literals)
        return reading.covers(span)


def links(reading: Reading) -> Iterator[tuple[RankedMention, Scored[Link]]]:
    """Each name that the reading uses, with the item that it was taken for."""
    for mention, branch in reading.used:
        if isinstance(branch.value.anchor, str):
            yield mention, mention.links[branch.value.anchor]
