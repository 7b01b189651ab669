"""The last word on readings: weighs the ranker's scores against what the KB holds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from kbqa.linking.question import Name
from kbqa.ranker.mention import RankedMention
from kbqa.ranker.parse import Parse, Reading, links
from query_graph.graph import QueryGraph

_ALSO_FOR_CONFIDENCE = ("links", "paths", "outline", "has_result", "inexact", "leftover")
_CLEAR_LEAD = 1.0  # In log-probability.


@dataclass(frozen=True, slots=True)
class Decision:
    """Weights by feature, fitted on questions that the networks were not trained on."""

    ranking: dict[str, float] = field(
        default_factory=lambda: {
            **dict.fromkeys(("names", "classes", "numbers", "links", "paths", "outline"), 1.0),
            "has_result": 3.0,
        }
    )
    confidence: dict[str, float] = field(default_factory=lambda: {"lead": 1.0})

    def probabilities(self, features: Sequence[Mapping[str, float]]) -> NDArray[np.float64]:
        scores = np.array([_weigh(self.ranking, each) for each in features])
        odds: NDArray[np.float64] = np.exp(scores - scores.max())
        return odds / float(odds.sum())

    def trust(self, features: Mapping[str, float]) -> float:
        return 0.5 + math.tanh(_weigh(self.confidence, features) / 2) / 2


def _weigh(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return sum(weight * features[name] for name, weight in weights.items())


def _is_class(mention: RankedMention) -> bool:
    return isinstance(mention.source, Name) and mention.source.is_class


def ranking_features(reading: Reading, has_result: bool) -> dict[str, float]:
    linked = list(links(reading))
    classes = [m for m, _ in linked if _is_class(m)]
    spans = sum(mention.score for mention, _ in reading.used)
    named = sum(mention.score for mention, _ in linked)
    branches = sum(branch.score for _, branch in reading.used)
    link_score = sum(link.score for _, link in linked)
    return {
        "names": named - sum(mention.score for mention in classes),
        "classes": sum(mention.score for mention in classes),
        "numbers": spans - named,
        "links": link_score,
        "paths": branches - link_score,
        "outline": reading.score - spans - branches,
        "has_result": has_result,
        "name_count": len(linked) - len(classes),
        "class_count": len(classes),
        "inexact": sum(not link.value.is_exact for _, link in linked),
        "leftover": sum(len(link.value.leftover) for _, link in linked),
        "hops": len(reading.graph.chain),
    }


def confidence_features(
    parse: Parse, reading: Reading, probability: float, has_result: bool
) -> dict[str, float]:
    ranking = ranking_features(reading, has_result)
    unused = [odds for name, odds in parse.unused_names(reading).items() if not name.is_class]
    passed_over = [odds for name, odds in parse.unused_names(reading).items() if name.is_class]
    share = min(max(probability, 1e-3), 1 - 1e-3)
    return {
        **{name: ranking[name] for name in _ALSO_FOR_CONFIDENCE},
        "bias": 1.0,
        "only_classes": all(_is_class(mention) for mention, _ in links(reading)),
        "unused_class": max(0.0, max(passed_over, default=-4) + 4),
        "lead": math.log(share / (1 - share)),
        "weakest_name": min(0.0, *(mention.score - 2 for mention, _ in links(reading))),
        "unused_name": max(0.0, max(unused, default=-2) + 2),
        "readable": -float(np.logaddexp(0, -parse.tags.readable)),
    }


def overshadowed(readings: Sequence[Reading]) -> list[bool]:
    """Which readings only swap the topic for a lesser namesake of the same kind.

    Having a result must not help those: that Obama's father has a date of death is no reason to
    think that the question is about him.
    """
    seen: dict[QueryGraph, list[tuple[float, set[str]]]] = {}
    flags = []
    for reading in readings:
        (_, topic), *others = links(reading)
        kinds = set(topic.value.item.classes)
        rivals = seen.setdefault(replace(reading.graph, topic=None), [])
        flags.append(
            all(link.value.item.is_class for _, link in others)
            and any(score > reading.score + _CLEAR_LEAD and kinds & same for score, same in rivals)
        )
        rivals.append((reading.score, kinds))
    return flags
