"""Shows the work behind a verdict."""

from statistics import fmean

import numpy as np

from kbqa.ranker.parse import Parse, Reading, links
from kbqa.ranker.relations import Relations
from kbqa.ranker.vocabulary import Slot, Vocabulary
from kbqa.result import AttendedSememe, Entity, Explanation, RankedReading
from kbqa.verdict import Verdict
from query_graph.branches import sorting
from query_graph.wording import Wording

_READINGS = 5
_SEMEMES = 6


def wording(reading: Reading, relations: Relations, vocabulary: Vocabulary) -> Wording:
    items = vocabulary.implied_labels | {
        link.item.id: link.item.label for _, (link, _) in links(reading)
    }
    return Wording(reading.graph, lambda id: items.get(id) or relations.label(id), relations)


def entities(parse: Parse, reading: Reading) -> tuple[Entity, ...]:
    found = (
        Entity(
            link.item.id, link.item.label, link.item.description, *parse.question.characters(m.span)
        )
        for m, (link, _) in links(reading)
    )
    return tuple(sorted(found, key=lambda entity: entity.start))


def explain(
    parse: Parse, verdict: Verdict, relations: Relations, vocabulary: Vocabulary
) -> Explanation:
    best = verdict.ranking[0].reading
    readings = tuple(
        RankedReading(
            wording(ranked.reading, relations, vocabulary).line(),
            round(ranked.probability, 4),
            _cosine(ranked.reading, relations, channel=0),
            _cosine(ranked.reading, relations, channel=1),
            ranked.has_result,
        )
        for ranked in verdict.ranking[:_READINGS]
    )
    attention, rows = best.topic.attention, relations.question_sememes(parse.question)
    places = np.unravel_index(np.argsort(-attention, axis=None)[:_SEMEMES], attention.shape)
    sememes = tuple(
        AttendedSememe(vocabulary.sememes[row - 1], parse.question.words[word], round(weight, 3))
        for word, row, weight in zip(
            places[0], rows[places], attention[places].tolist(), strict=True
        )
        if row and weight >= 0.01
    )
    return Explanation(wording(best, relations, vocabulary).tree(), readings, sememes)


def _cosine(reading: Reading, relations: Relations, channel: int) -> float:
    hops = [
        (mention, Slot(place), hop)
        for mention, branch in reading.used
        for place, hop in enumerate(branch.value.path)
    ]
    if order := sorting(reading.graph):
        hops.append((reading.topic, Slot.SORT_KEY, order.path[0]))
    cosines = [
        float(mention.cosines[channel][slot, relations.hop_relation[relations.hop_index[hop]]])
        for mention, slot, hop in hops
    ]
    return round(fmean(cosines or [0.0]), 3)
