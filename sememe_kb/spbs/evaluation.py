"""The paper's experiment: Table 2, and the analyses of Figures 5 to 7."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sememe_kb.atomic import replacing
from sememe_kb.sources.annotations import Labels
from sememe_kb.spbs.lexicon import Lexicon
from sememe_kb.spbs.predictors import Predictor
from sememe_kb.spbs.ranking import Indices, average_precision, f1, top_columns
from sememe_kb.spbs.split import Split

PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
# MAP and F1 in Table 2 of Qi et al. (2020). Its LR and SPBS-SR cover only nouns.
_RR_BESIDE_NOUNS = {"verb": (34.8, 25.3), "adj": (32.7, 24.5), "adv": (30.9, 20.0)}
PUBLISHED = {
    "lr": {"noun": (54.4, 40.0)},
    "transe": {
        "noun": (60.2, 46.6),
        "verb": (33.2, 24.6),
        "adj": (31.1, 24.3),
        "adv": (30.0, 21.3),
        "all": (51.3, 39.5),
    },
    "sr": {"noun": (65.0, 50.0)},
    "rr": {"noun": (62.5, 47.9), **_RR_BESIDE_NOUNS, "all": (53.3, 40.5)},
    "ensemble": {"noun": (69.0, 55.4), **_RR_BESIDE_NOUNS, "all": (57.6, 45.6)},
}
SAVED_SEMEMES = 100


@dataclass(frozen=True)
class Measures:
    """MAP and F1 in percent, over `count` synsets or sememes."""

    map: float
    f1: float
    count: int


@dataclass(frozen=True)
class Outcome:
    """How a predictor did on each synset of `gold`. `each` has the average precision and F1."""

    gold: Labels
    each: NDArray[np.float64]
    rankings: list[list[str]]
    chosen: Indices

    def by_part_of_speech(self) -> dict[str, Measures]:
        """Under "all" and each part of speech that has a synset."""
        pos = np.array([synset[-1] for synset in self.gold])
        groups = {name: self.each[pos == letter] for name, letter in PARTS_OF_SPEECH.items()}
        return _means({**groups, "all": self.each})


def evaluate(predictor: Predictor, lexicon: Lexicon, gold: Labels) -> Outcome:
    held_out = lexicon.labelled(gold)
    scores, wanted = predictor.scores(held_out.rows), held_out.matrix.toarray() > 0
    chosen = predictor.choose(scores)
    return Outcome(
        gold,
        np.stack([average_precision(scores, wanted), f1(chosen, wanted)], axis=1),
        [[lexicon.sememes[i] for i in row] for row in top_columns(scores, SAVED_SEMEMES)],
        chosen.sum(axis=1),
    )


def analyse(outcome: Outcome, split: Split) -> dict[str, dict[str, Measures]]:
    """Results on nouns, as in the paper, by range. A degree counts a node's training triples."""
    degree = Counter(end for head, _, tail in split.relations for end in (head, tail))
    degree.update(name for names in split.train.values() for name in names)
    nouns = [synset for synset in outcome.gold if synset.endswith("n")]
    each = outcome.each[[synset.endswith("n") for synset in outcome.gold]]
    sememes = sorted({name for synset in nouns for name in outcome.gold[synset]})
    # A sememe's result is the mean over the synsets that have it.
    of_sememes = [each[[name in outcome.gold[s] for s in nouns]].mean(axis=0) for name in sememes]
    return {
        "synset degree": _by_range(each, [degree[s] for s in nouns], range(0, 26, 5)),
        "sememe count": _by_range(each, [len(outcome.gold[s]) for s in nouns], range(1, 7)),
        "sememe degree": _by_range(
            np.array(of_sememes), [degree[name] for name in sememes], (0, 10, 25, 50, 100, 200, 400)
        ),
    }


def save_rankings(outcomes: dict[str, Outcome], path: Path) -> None:
    """A line of JSON for each predictor and synset."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        for name, outcome in outcomes.items():
            for index, (synset, gold) in enumerate(outcome.gold.items()):
                ranking, (precision, f1_score) = outcome.rankings[index], outcome.each[index]
                line = {
                    "predictor": name,
                    "synset": synset,
                    "gold": gold,
                    "predicted": ranking[: outcome.chosen[index]],
                    "ranking": ranking,
                    "ap": precision,
                    "f1": f1_score,
                }
                print(json.dumps(line, ensure_ascii=False), file=file)


def _by_range(
    each: NDArray[np.float64], values: Sequence[int], starts: Sequence[int]
) -> dict[str, Measures]:
    labels = [f"{a}" if b == a + 1 else f"{a}–{b - 1}" for a, b in pairwise(starts)]
    ranges = np.digitize(values, starts[1:])
    return _means({label: each[ranges == i] for i, label in enumerate([*labels, f"{starts[-1]}+"])})


def _means(groups: dict[str, NDArray[np.float64]]) -> dict[str, Measures]:
    return {
        name: Measures(_percent(each[:, 0]), _percent(each[:, 1]), len(each))
        for name, each in groups.items()
        if len(each)
    }


def _percent(values: NDArray[np.float64]) -> float:
    return round(100 * float(values.mean()), 2)
