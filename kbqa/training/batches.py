"""Samples as tensors, in batches of equally long questions."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kbqa.linking.languages import LANGUAGES
from kbqa.linking.question import Name
from kbqa.linking.tagger import CLASS, ITEM, MAX_NAME_WORDS
from kbqa.ranker.inputs import Focus, focus_arrays
from kbqa.ranker.relations import Relations
from kbqa.ranker.vocabulary import FORMS, ORDERS, TENSES, USES, Slot, Vocabulary
from kbqa.ranker.words import Indices, Words, rows_of
from kbqa.training.targets import Sample, Target
from query_graph.branches import sorting

IGNORE = -100  # What torch's losses skip.
HEADS = ("uses", "orders", "forms", "tenses", "implied")

_BATCH = 48
_COMMON_RELATIONS = 100
_MATCHED_RELATIONS = 50
_RANDOM_RELATIONS = 60


@dataclass(frozen=True, slots=True)
class Encoded:
    """One sample's arrays. From `focus` on, they are by mention."""

    vectors: NDArray[np.float16]
    language: int
    sememes: Indices
    matches: Indices
    spans: Indices  # The kind of each span, by first word and length.
    focus: Focus
    link_counts: Indices
    links: Indices
    hops: Indices  # By slot.
    heads: Indices  # In the order of `HEADS`.


class Batcher:
    def __init__(self, relations: Relations, vocabulary: Vocabulary, words: Words) -> None:
        self._words = words
        self._relations = relations
        self._token_rows = rows_of(vocabulary.profile_tokens)
        self._implied_rows = rows_of(vocabulary.implied)

    def encode(self, sample: Sample, vectors: NDArray[np.float16]) -> Encoded:
        words, targets = len(vectors), sample.targets
        starts, extras = np.indices((words, MAX_NAME_WORDS))
        spans = np.where((starts + extras < words) & bool(targets), 0, IGNORE)
        for name in (target.source for target in targets if isinstance(target.source, Name)):
            spans[name.span[0], name.span[1] - name.span[0] - 1] = CLASS if name.is_class else ITEM
        index = self._relations.hop_index
        return Encoded(
            vectors,
            LANGUAGES.index(sample.question.lang),
            self._words.question_sememes(sample.question),
            self._relations.matches(sample.question, self._words),
            spans,
            focus_arrays(words, [(t.source.span, t.links) for t in targets], self._token_rows),
            np.array([len(target.links) for target in targets], np.int64),
            np.array([_gold_link(target) for target in targets], np.int64),
            np.array(
                [[index[t.hops[s]] if s in t.hops else IGNORE for s in Slot] for t in targets]
            ),
            np.array([self._heads(sample, target) for target in targets]),
        )

    def _heads(self, sample: Sample, target: Target) -> list[int]:
        graph, branch = sample.example.graph, target.branch
        use = USES.index((branch.use, len(branch.path)) if branch else None)
        if graph is None or not target.item:  # A number is never the topic.
            return [use] + [IGNORE] * (len(HEADS) - 1)
        order = sorting(graph)
        return [
            use,
            ORDERS.index((order.descending, len(order.path)) if order else None),
            FORMS.index(graph.form),
            TENSES.index(graph.tense),
            self._implied_rows.get(sample.implied, IGNORE) if sample.implied else 0,
        ]


def _gold_link(target: Target) -> int:
    ids = [link.item.id for link in target.links]
    return ids.index(target.item) + 1 if target.item in ids else 0


def batches(samples: Sequence[Encoded], rng: random.Random) -> list[list[Encoded]]:
    by_length = defaultdict(list)
    for sample in rng.sample(samples, len(samples)):
        by_length[len(sample.vectors)].append(sample)
    found = [
        group[n :: math.ceil(len(group) / _BATCH)]
        for group in by_length.values()
        for n in range(math.ceil(len(group) / _BATCH))
    ]
    return rng.sample(found, len(found))


def stacked_vectors(batch: Sequence[Encoded]) -> Tensor:
    return torch.from_numpy(np.stack([sample.vectors for sample in batch])).float()


class RelationSampler:
    """Ranks each gold hop against a sample of all the others, whatever the KB holds of the item.

    The sample has the common relations, those whose names the questions spell out, and random
    ones, each in all its directions.
    """

    def __init__(self, relations: Relations, samples: Sequence[Encoded], seed: int) -> None:
        self._relations = relations
        self._rng = np.random.default_rng(seed)
        counts = Counter(self._gold(samples).tolist())
        self._common = np.array([r for r, _ in counts.most_common(_COMMON_RELATIONS)])

    def tensors(self, batch: Sequence[Encoded]) -> dict[str, Tensor]:
        """The inputs of `RelationNet` and `RankerNet`, and the targets of the loss."""
        all_ = self._relations
        matched = np.concatenate([sample.matches[:, 1] for sample in batch])
        spelled = self._rng.permutation(np.setdiff1d(matched, self._common))[:_MATCHED_RELATIONS]
        sure = np.unique(np.concatenate([self._gold(batch), self._common, spelled]))
        rest = np.setdiff1d(np.arange(len(all_.members)), sure)
        drawn = self._rng.permutation(rest)[:_RANDOM_RELATIONS]
        chosen = np.concatenate([sure, drawn])
        relation_places, hops, subset = all_.subset(chosen)
        is_drawn = subset["hop_relation"] >= len(sure)
        properties, members = np.unique(all_.members[chosen], return_inverse=True)

        matches = np.zeros((len(batch), len(batch[0].vectors), len(chosen) + 1), np.int64)
        for n, sample in enumerate(batch):
            at, relations, kinds = sample.matches.T
            matches[n, at, relation_places[relations]] = kinds  # The unchosen land in the last.
        gold = np.concatenate([sample.hops for sample in batch])
        # Each random relation stands for its share of those left out.
        stands_for = math.log(max(len(rest) / _RANDOM_RELATIONS, 1))
        arrays = {
            "sememes": np.stack([sample.sememes for sample in batch]),
            "matches": matches[..., :-1],
            "owners": np.repeat(np.arange(len(batch)), [len(sample.hops) for sample in batch]),
            **dict(zip(Focus._fields, _joined(batch), strict=True)),
            **subset,
            "property_vectors": all_.property_vectors[properties],
            "property_rows": all_.property_rows[properties],
            "members": members.reshape(len(chosen), -1),
            "correction": np.where(is_drawn, stands_for, 0).astype(np.float32),
            "gold_hops": np.where(gold == IGNORE, IGNORE, np.searchsorted(hops, gold)),
            "gold_links": np.concatenate([sample.links for sample in batch]),
            "gold_heads": np.concatenate([sample.heads for sample in batch]),
            "link_counts": np.concatenate([sample.link_counts for sample in batch]),
        }
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        return tensors | {"vectors": stacked_vectors(batch)}

    def _gold(self, samples: Sequence[Encoded]) -> Indices:
        hops = np.concatenate([sample.hops.ravel() for sample in samples])
        return np.asarray(self._relations.hop_relation[hops[hops != IGNORE]], np.int64)


def _joined(batch: Sequence[Encoded]) -> Iterator[NDArray[np.generic]]:
    return map(np.concatenate, zip(*(sample.focus for sample in batch), strict=True))
