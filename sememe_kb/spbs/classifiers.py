"""Predictors that classify a text's vectors: the LR baseline, and the model behind `predict`."""

from collections import OrderedDict

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from sememe_kb import text_model
from sememe_kb.encoder import Encoder, Floats
from sememe_kb.spbs.fitting import fit, seeded
from sememe_kb.spbs.lexicon import Labelled, Lexicon, Rows
from sememe_kb.spbs.ranking import Chosen, select
from sememe_kb.spbs.semantic import representations
from sememe_kb.spbs.vectors import text_vectors
from sememe_kb.text_model import TextModel, text_features

HIDDEN = 512


class LogisticRegression:
    """The paper's baseline: one regression for each sememe, on the semantic representation."""

    THRESHOLD = 0.34
    SCALE = 10  # Unit vectors would need weights too large to reach in a few epochs.

    def __init__(self, lexicon: Lexicon, train: Labelled) -> None:
        self._lexicon = lexicon
        with seeded():
            inputs = self._inputs(train.rows)
            self._net = _output_layer(inputs.shape[1], train.matrix)
            _fit(self._net, inputs, train.matrix, epochs=12, rate=0.02)

    def scores(self, rows: Rows) -> Floats:
        probabilities: Floats = self._net(self._inputs(rows)).sigmoid().numpy()
        return probabilities

    def choose(self, scores: Floats) -> Chosen:
        return select(scores, self.THRESHOLD)

    def _inputs(self, rows: Rows) -> torch.Tensor:
        return torch.from_numpy(representations(self._lexicon, rows)) * self.SCALE


class TextClassifier:
    """Reads nothing but a text. It learns from whole entries, and from bare words."""

    def __init__(self, lexicon: Lexicon, train: Labelled, encoder: Encoder) -> None:
        self._lexicon = lexicon
        words = text_vectors(encoder, [(_some_word(lexicon, row), "") for row in train.rows])
        inputs = _features(np.concatenate([lexicon.vectors[train.rows], words]))
        with seeded():
            layers: OrderedDict[str, nn.Module] = OrderedDict(
                hidden=nn.Linear(inputs.shape[1], HIDDEN),
                activation=nn.ReLU(),
                dropout=nn.Dropout(0.1),
                output=_output_layer(HIDDEN, train.matrix),
            )
            net = nn.Sequential(layers)
            _fit(net, torch.from_numpy(inputs), (train + train).matrix, epochs=5, rate=0.003)
        weights = {name: weight.numpy() for name, weight in net.state_dict().items()}
        self.model = TextModel(tuple(lexicon.sememes), weights)

    def scores(self, rows: Rows) -> Floats:
        return self.model.probabilities(_features(self._lexicon.vectors[rows]))

    def choose(self, scores: Floats) -> Chosen:
        return select(scores, text_model.THRESHOLD)


def _features(views: np.ndarray) -> Floats:
    return text_features(views[:, :2].astype(np.float32))


def _some_word(lexicon: Lexicon, row: int) -> str:
    """One of a synset's words. The languages take turns, from one synset to the next."""
    languages = [lexicon.synsets[row].lemmas, *(t[row] for t in lexicon.translations.values())]
    words = [words[0] for words in languages if words]
    return words[row % len(words)]


def _output_layer(width: int, labels: sparse.csr_array) -> nn.Linear:
    """A layer that starts out at each sememe's prior probability."""
    layer = nn.Linear(width, labels.shape[1])
    priors = (labels.sum(axis=0) + 0.1) / (labels.shape[0] + 1)
    layer.bias.data = torch.tensor(priors, dtype=torch.float32).logit()
    return layer


def _fit(
    net: nn.Module, inputs: torch.Tensor, labels: sparse.csr_array, epochs: int, rate: float
) -> None:
    def loss(numbers: torch.Tensor) -> torch.Tensor:
        gold = torch.from_numpy(labels[numbers.numpy()].toarray())
        return binary_cross_entropy_with_logits(net(inputs[numbers]), gold, reduction="sum")

    fit(net, loss, len(inputs), epochs=epochs, batch=256, rate=rate, decay=0.02)
