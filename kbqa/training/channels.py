"""The two channels of Wu and Zhang (2020), equations 1 to 5.

Axes: b question, f mention in focus, s slot, t word of the question, r relation, w word of a
relation's name.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from kbqa.ranker.vocabulary import Slot

WORD_SIZE = 192
SEMEME_SIZE = 64
_TEXT_SIZE = 384
_ABSENT = -1e4


class WordRelations(nn.Module):
    """r^w: relation-level plus word-level vectors, pooled over a relation's properties."""

    def __init__(self, properties: int) -> None:
        super().__init__()
        self.word_level = nn.Linear(_TEXT_SIZE, WORD_SIZE)
        self.relation_level = nn.Embedding(properties + 1, WORD_SIZE, padding_idx=0)
        nn.init.normal_(self.word_level.weight, std=0.15)
        nn.init.zeros_(self.relation_level.weight)

    def forward(self, property_vectors: Tensor, property_rows: Tensor, members: Tensor) -> Tensor:
        if self.training:  # Words alone must carry the properties that training never sees.
            property_rows = property_rows * (torch.rand(property_rows.shape) > 0.1)
        vectors = self.word_level(property_vectors) + self.relation_level(property_rows)
        return normalize(vectors[members].amax(dim=1), dim=-1)


class WordQuestion(nn.Module):
    """q^w, from the Bi-LSTM's states pooled for each slot."""

    def __init__(self, pooled_size: int) -> None:
        super().__init__()
        self.transform = nn.Linear(pooled_size, WORD_SIZE)

    def forward(self, pooled: Tensor) -> Tensor:
        return normalize(torch.relu(self.transform(pooled)), dim=-1)  # Equation 1.


class SememeChannel(nn.Module):
    def __init__(self, sememes: int, word_size: int, state_size: int) -> None:
        super().__init__()
        self.sememes = nn.Embedding(sememes + 1, SEMEME_SIZE, padding_idx=0)
        self.interaction = nn.Linear(state_size, len(Slot) * SEMEME_SIZE, bias=False)  # U
        self.transform = nn.Linear(SEMEME_SIZE, SEMEME_SIZE)  # W_sq and b_2
        self.context = nn.Linear(word_size, SEMEME_SIZE)
        # tanh keeps scores within ±1, too flat for a softmax, so each attention has a gain. These
        # are W_sm and W_se; b_3 and b_4 would cancel in the softmax.
        self.question_gain = nn.Parameter(torch.tensor(5.0))
        self.sememe_gain = nn.Parameter(torch.tensor(1.0))
        self.sense_gain = nn.Parameter(torch.tensor(1.0))

    def question(self, sememes: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """q^s by (f, s), and the attention on each of the question's sememes."""
        vectors = self.sememes(sememes)
        keys = self.interaction(states).unflatten(-1, (len(Slot), SEMEME_SIZE))
        # S^q, max-pooled; tanh is monotonic, so it can come after the maximum.
        relevance = torch.tanh(torch.einsum("fnd,ftsd->fsnt", vectors, keys).amax(dim=-1))
        attention = _softmax(self.question_gain * relevance, sememes[:, None] > 0)
        return normalize(self.transform(attention @ vectors), dim=-1), attention  # Equation 2.

    def relations(self, words: Tensor, relation_words: Tensor, word_sememes: Tensor) -> Tensor:
        """r^s by (b, r): sememes make senses, senses words, and words relations."""
        words = self.context(words)
        closeness = torch.tanh(words @ words.mean(dim=1)[..., None])
        context = (closeness.softmax(dim=1) * words).sum(dim=1)  # Equation 3.

        # A weighted sum's product with C_q is the weighted sum of the products, so only scalars
        # pass up the hierarchy, and the vectors are summed once at the end.
        vectors, present = self.sememes(word_sememes), (word_sememes > 0)[..., None]
        products = vectors @ context.T  # By (w, sense, sememe, b).
        in_sense = _softmax(self.sememe_gain * torch.tanh(products), present, 2)  # Equation 4.
        sense_products = (in_sense * products).sum(dim=2, keepdim=True)
        in_word = _softmax(  # Equation 5.
            self.sense_gain * torch.tanh(sense_products), present[:, :, :1], 1
        )
        word_vectors = (in_word * in_sense).flatten(1, 2).transpose(1, 2) @ vectors.flatten(1, 2)
        columns = [word_vectors.index_select(0, column) for column in relation_words.unbind(1)]
        return normalize(sum(columns[1:], columns[0]), dim=-1).transpose(0, 1)


def _softmax(scores: Tensor, present: Tensor, dim: int = -1) -> Tensor:
    return (scores + _ABSENT * (~present).float()).softmax(dim=dim)
