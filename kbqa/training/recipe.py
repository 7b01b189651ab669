"""What `kbqa train` trains on, and for how long."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from kbqa.datasets.example import Example
from kbqa.datasets.held_out import held_out_questions, question_key
from kbqa.datasets.public import public_examples
from kbqa.ranker.vocabulary import Channels
from kbqa.training.synthetic import foreign_examples, synthetic_examples
from kbqa.wikidata.kb import KnowledgeBase

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Recipe:
    channels: Channels = Channels.DOUBLE
    seed: int = 0
    epochs: int = 12


@dataclass(frozen=True, slots=True)
class Share:
    per_epoch: int  # Drawn in turn, so a small source repeats and a large one rotates.
    held_out: int  # Kept from the networks, for calibration.


GENERATED = 70_000
FOREIGN = 16_000
SHARES = {
    "wwq": Share(6000, 240),
    "qald": Share(500, 30),
    "qawiki": Share(400, 20),
    "simplequestions": Share(3500, 120),
    "lcquad": Share(2000, 40),
    "synthetic": Share(17_500, 400),
    "foreign": Share(4000, 100),
}


def gather(kb: KnowledgeBase, seed: int, excluded: Iterable[str]) -> list[Example]:
    """Public and generated questions, less every evaluation question and those `excluded`."""
    barred = held_out_questions() | set(map(question_key, excluded))
    generated = (*synthetic_examples(kb, GENERATED, seed), *foreign_examples(kb, FOREIGN, seed))
    examples = (*public_examples(kb), *generated)
    distinct = {question_key(example.question): example for example in reversed(examples)}
    return [example for key, example in reversed(distinct.items()) if key not in barred]


def split(
    sourced: Iterable[tuple[str, T]], epochs: int, rng: random.Random
) -> tuple[list[T], list[T]]:
    """As many of each source as the epochs will draw, and those held out."""
    training, held_out = [], []
    for source, values in _by_source(sourced).items():
        rng.shuffle(values)
        count = min(SHARES[source].held_out, len(values) // 8)
        held_out += values[:count]
        training += values[count:][: SHARES[source].per_epoch * max(epochs // 2, 1)]
    return training, held_out


def draw_epochs(sourced: Iterable[tuple[str, T]], epochs: int) -> list[list[T]]:
    drawn: list[list[T]] = [[] for _ in range(epochs)]
    for source, values in _by_source(sourced).items():
        size = min(SHARES[source].per_epoch, 3 * len(values))
        for n in range(size * epochs):
            drawn[n // size].append(values[n % len(values)])
    return drawn


def _by_source(sourced: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for source, value in sourced:
        groups[source].append(value)
    return groups
