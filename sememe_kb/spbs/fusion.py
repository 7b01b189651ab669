"""Our own predictor: small networks weigh the evidence for each candidate sememe."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import (
    binary_cross_entropy_with_logits,
    linear,
    scaled_dot_product_attention,
)

from sememe_kb.encoder import Floats
from sememe_kb.spbs.evidence import Evidence, Signals
from sememe_kb.spbs.fitting import fit, seeded
from sememe_kb.spbs.lexicon import Labelled, Rows
from sememe_kb.spbs.ranking import Chosen, select

NETWORKS = 3
WIDTH = 64
HEADS, HEAD_WIDTH = 2, 16
LEXICOGRAPHER_FILES = 45
MISSING = -0.1  # Stands for a feature without a value. Those that may lack one are not negative.
SYNSETS_AT_ONCE = 1024


class Judge(nn.Module):
    """One transformer layer over a synset's candidates, so that each is judged beside the rest.

    It sees neither the text nor which sememe a candidate is: given those, it overfits.
    """

    def __init__(self, sample: torch.Tensor) -> None:
        super().__init__()
        features = _with_roots(sample).flatten(end_dim=1)
        self.centre, self.spread = features.mean(dim=0), features.std(dim=0) + 0.01
        self.features = nn.Linear(features.shape[1], WIDTH)
        self.categories = nn.Parameter(torch.zeros(LEXICOGRAPHER_FILES, WIDTH))
        self.to_heads = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * HEADS * HEAD_WIDTH))
        self.from_heads = nn.Linear(HEADS * HEAD_WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH)
        )
        self.norm = nn.LayerNorm(WIDTH)
        self.logit = nn.Linear(WIDTH, 1)
        nn.init.constant_(self.logit.bias, -3)  # Most candidates are wrong.

    def forward(self, features: torch.Tensor, categories: torch.Tensor) -> torch.Tensor:
        # Scaling the weights standardises the features, at a fraction of the cost.
        weight = self.features.weight / self.spread
        states = linear(_with_roots(features), weight, self.features.bias - weight @ self.centre)
        states = (states + self.categories[categories, None]).relu()
        heads = self.to_heads(states).unflatten(-1, (3, HEADS, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        attended = scaled_dot_product_attention(heads[0], heads[1], heads[2])
        states = states + self.from_heads(attended.transpose(1, 2).flatten(2))
        logits: torch.Tensor = self.logit(self.norm(states + self.feed_forward(states)))
        return logits[..., 0]


class Fusion:
    """Learns to judge `train`. The labels of `extra` serve only as evidence."""

    THRESHOLD = 0.38

    def __init__(self, signals: Signals, train: Labelled, extra: Labelled | None = None) -> None:
        self._evidence = Evidence(signals, train + extra if extra else train)
        self._categories = torch.tensor([s.lexicographer_file for s in signals.lexicon.synsets])
        gathered = [self._evidence.gather(rows)[1:] for rows in batches(train.rows)]
        candidates, features = map(np.concatenate, zip(*gathered, strict=True))
        gold = np.take_along_axis(train.matrix.toarray(), candidates, axis=1)
        examples = torch.from_numpy(features), self._categories[train.rows], torch.from_numpy(gold)
        with seeded():
            self._judges = [_trained_judge(*examples) for _ in range(NETWORKS)]

    def scores(self, rows: Rows) -> Floats:
        """Probabilities for the candidates. The other sememes follow, with scores below 0."""
        return np.concatenate([self._batch_scores(batch) for batch in batches(rows)])

    def choose(self, scores: Floats) -> Chosen:
        """F1 repays a weaker guess where no sememe is certain, so the threshold falls there."""
        return select(scores, self.THRESHOLD * np.sqrt(scores.max(axis=1, keepdims=True)))

    def _batch_scores(self, rows: Rows) -> Floats:
        scores, candidates, features = self._evidence.gather(rows)
        inputs = torch.from_numpy(features), self._categories[rows]
        probabilities = torch.stack([judge(*inputs).sigmoid() for judge in self._judges]).mean(0)
        scores -= scores.max(axis=1, keepdims=True)
        np.put_along_axis(scores, candidates, probabilities.numpy(), axis=1)
        return scores


def batches(rows: Rows) -> list[Rows]:
    return np.split(rows, range(SYNSETS_AT_ONCE, len(rows), SYNSETS_AT_ONCE))


def _trained_judge(features: torch.Tensor, categories: torch.Tensor, gold: torch.Tensor) -> Judge:
    judge = Judge(features[::20])

    def loss(numbers: torch.Tensor) -> torch.Tensor:
        logits = judge(features[numbers], categories[numbers])
        return binary_cross_entropy_with_logits(logits, gold[numbers])

    fit(judge, loss, len(gold), epochs=4, batch=64, rate=0.004, decay=0.05)
    return judge


def _with_roots(features: torch.Tensor) -> torch.Tensor:
    """Each feature and its signed square root, which spreads out the many values near 0."""
    filled = features.nan_to_num(MISSING)
    return torch.cat([filled, filled.sign() * filled.abs().sqrt()], dim=-1)
