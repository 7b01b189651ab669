"""Shows the work behind a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from kbqa.linking.linker import Link
from kbqa.ranker.mention import RankedMention
from kbqa.ranker.parse import Parse, Reading, links
from kbqa.ranker.relations import Relations
from kbqa.ranker.vocabulary import Slot, Vocabulary
from kbqa.ranker.words import Words
from kbqa.result import AttendedSememe, Entity, Explanation, RankedReading
from kbqa.tidying import Tidied
from kbqa.verdict import Verdict
from query_graph.branches import sorting
from query_graph.wording import Wording

_READINGS = 5
_SEMEMES = 6
_NAMESAKES = 8


@dataclass(frozen=True, slots=True)
class Explainer:
    tidied: Tidied
    parse: Parse
    relations: Relations
    vocabulary: Vocabulary
    words: Words

    def wording(self, reading: Reading) -> Wording:
        items = self.vocabulary.implied_labels | {
            link.item.id: link.item.label for _, (link, _) in links(reading)
        }
        return Wording(
            reading.graph, lambda id: items.get(id) or self.relations.label(id), self.relations
        )

    def entities(self, reading: Reading) -> tuple[Entity, ...]:
        found = (self._entity(mention, link) for mention, (link, _) in links(reading))
        return tuple(sorted(found, key=lambda entity: entity.start))

    def explanation(self, chosen: Reading, verdict: Verdict) -> Explanation:
        readings = tuple(
            RankedReading(
                self.wording(ranked.reading).line(),
                round(ranked.probability, 4),
                self._cosine(ranked.reading, channel=0),
                self._cosine(ranked.reading, channel=1),
                ranked.has_result,
            )
            for ranked in verdict.ranking[:_READINGS]
        )
        namesakes = sorted(self._namesakes(chosen), key=lambda entity: entity.start)
        return Explanation(
            self.wording(chosen).tree(), readings, self._sememes(chosen), tuple(namesakes)
        )

    def _entity(self, mention: RankedMention, link: Link) -> Entity:
        span = self.tidied.typed_span(*self.parse.question.characters(mention.span))
        return Entity(link.item.id, link.item.label, link.item.description, *span)

    def _namesakes(self, reading: Reading) -> Iterator[Entity]:
        for mention, taken in links(reading):
            others = (link for link in mention.links.values() if link.value != taken.value)
            for link, _ in sorted(others, key=lambda link: -link.score)[:_NAMESAKES]:
                yield self._entity(mention, link)

    def _sememes(self, reading: Reading) -> tuple[AttendedSememe, ...]:
        question, attention = self.parse.question, reading.topic.attention
        rows = self.words.question_sememes(question)
        places = np.unravel_index(np.argsort(-attention, axis=None)[:_SEMEMES], attention.shape)
        return tuple(
            AttendedSememe(self.vocabulary.sememes[row - 1], question.words[word], round(weight, 3))
            for word, row, weight in zip(
                places[0], rows[places], attention[places].tolist(), strict=True
            )
            if row and weight >= 0.01
        )

    def _cosine(self, reading: Reading, channel: int) -> float:
        hops = [
            (mention, Slot.LAST if place else Slot.FIRST, hop)
            for mention, branch in reading.used
            for place, hop in enumerate(branch.value.path)
        ]
        if order := sorting(reading.graph):
            hops.append((reading.topic, Slot.SORT_KEY, order.path[0]))
        relation_of, index = self.relations.hop_relation, self.relations.hop_index
        cosines = [
            float(mention.cosines[channel][slot, relation_of[index[hop]]])
            for mention, slot, hop in hops
        ]
        return round(fmean(cosines or [0.0]), 3)
