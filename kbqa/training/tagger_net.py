"""The mention tagger: a Bi-LSTM that classifies every short span of a question."""

import torch
from torch import Tensor, nn

from kbqa.linking.languages import LANGUAGES
from kbqa.linking.tagger import MAX_NAME_WORDS

ENCODER_SIZE = 768
_SIZE = 128


class TaggerNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Sequential(
            nn.LayerNorm(ENCODER_SIZE, elementwise_affine=False),
            nn.Dropout(0.15),
            nn.Linear(ENCODER_SIZE, _SIZE),
            nn.Dropout(0.15),
        )
        self.lstm = nn.LSTM(_SIZE, _SIZE, batch_first=True, bidirectional=True)
        self.parts = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * _SIZE, 3 * _SIZE))
        self.length = nn.Parameter(torch.zeros(MAX_NAME_WORDS, _SIZE))
        self.kind = nn.Linear(_SIZE, 3)
        self.readable = nn.Linear(2 * _SIZE, 1)
        self.language = nn.Linear(2 * _SIZE, len(LANGUAGES))

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits by (question, first word, length, kind), that it is readable, and by language.

        The questions of a batch are equally long. Spans that run past the end mean nothing.
        """
        states, _ = self.lstm(self.read(vectors))
        first, last, inner = self.parts(states).chunk(3, dim=-1)
        extra = torch.arange(MAX_NAME_WORDS)
        words = vectors.shape[1]
        ends = (torch.arange(words)[:, None] + extra) % words
        inside = inner[:, ends].cumsum(dim=2) / (extra[:, None] + 1)
        spans = torch.relu(first[:, :, None] + last[:, ends] + inside + self.length)
        whole = states.amax(dim=1)
        return self.kind(spans), self.readable(whole).squeeze(-1), self.language(whole)
