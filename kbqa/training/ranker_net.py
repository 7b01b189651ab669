"""The ranker's network: for one mention at a time, what it names and how that leads to the answer.

Axes are as in `channels`, plus h hop and e candidate item. The questions of a batch are equally
long, so nothing is padded.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from kbqa.linking.linker import EVIDENCE_SIZE
from kbqa.ranker.relations import HOP_KINDS, MATCH_KINDS
from kbqa.ranker.vocabulary import FORMS, ORDERS, TENSES, USES, Channels, Slot, Vocabulary
from kbqa.training.channels import WORD_SIZE, SememeChannel, WordQuestion, WordRelations
from kbqa.training.tagger_net import ENCODER_SIZE
from query_graph.schema import Datatype

_SIZE = 192
_STATE_SIZE = 256
_POOLED_SIZE = 2 * (_STATE_SIZE + _SIZE)
_SMALL = 48


class RelationNet(nn.Module):
    """The part that no question affects, and so runs once for a KB."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.words = WordRelations(len(vocabulary.properties))
        self.facets = nn.Linear(WORD_SIZE, 2 * _SMALL)
        self.directions = nn.Embedding(HOP_KINDS, 2 * _SMALL)
        self.priors = nn.Embedding(len(vocabulary.hops) + 1, len(Slot))
        nn.init.normal_(self.facets.weight, std=0.5)
        nn.init.zeros_(self.priors.weight)

    def forward(
        self,
        property_vectors: Tensor,
        property_rows: Tensor,
        members: Tensor,
        hop_relation: Tensor,
        hop_traits: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """r^w; and by hop, its direction, the sort of item it leaves, and its prior."""
        relations = self.words(property_vectors, property_rows, members)
        facets = self.facets(relations)[hop_relation] * self.directions(hop_traits[:, 1])
        direction, domain = facets.chunk(2, dim=-1)
        return relations, direction, domain, 3 * self.priors(hop_traits[:, 0]).T


class Scores(NamedTuple):
    """Logits, by mention."""

    hops: Tensor  # (s, h)
    links: Tensor  # (e): candidate 0 is "none of these".
    fit: Tensor  # (e, h): how well the first hop suits the item.
    uses: Tensor
    orders: Tensor
    forms: Tensor
    tenses: Tensor
    implied: Tensor
    word: Tensor  # (s, r): each channel's cosine.
    sememe: Tensor
    attention: Tensor  # (s, the question's sememes)


class RankerNet(nn.Module):
    def __init__(self, vocabulary: Vocabulary, channels: Channels) -> None:
        super().__init__()
        self.channels = channels
        self.read = nn.Sequential(
            nn.LayerNorm(ENCODER_SIZE, elementwise_affine=False),
            nn.Dropout(0.15),
            nn.Linear(ENCODER_SIZE, _SIZE),
        )
        self.dropout = nn.Dropout(0.2)
        self.marker = nn.Parameter(torch.randn(_SIZE))
        self.lstm = nn.LSTM(_SIZE, _STATE_SIZE // 2, batch_first=True, bidirectional=True)
        self.upper = nn.LSTM(_STATE_SIZE, _STATE_SIZE // 2, batch_first=True, bidirectional=True)
        self.pooling = nn.Linear(_STATE_SIZE, 2 * len(Slot))
        self.word = WordQuestion(_POOLED_SIZE)
        self.sememe = SememeChannel(len(vocabulary.sememes), _SIZE, _STATE_SIZE)
        self.log_temperature = nn.Parameter(torch.tensor(2.6))

        self.direction = nn.Linear(_POOLED_SIZE, _SMALL)
        self.shape = nn.Linear(_POOLED_SIZE, HOP_KINDS + len(Datatype))
        self.match_gate = nn.Linear(_STATE_SIZE, len(Slot))
        self.match_worth = nn.Embedding(MATCH_KINDS + 1, 1, padding_idx=0)
        self.match_worth.weight.data[:, 0] = torch.tensor([0.0, 2.0, 3.0, 4.0, 5.0])
        nn.init.zeros_(self.direction.weight)

        self.summary = nn.Sequential(nn.Linear(2 * _STATE_SIZE, _STATE_SIZE), nn.GELU())
        self.sizes = [len(USES), len(ORDERS), len(FORMS), len(TENSES), len(vocabulary.implied) + 1]
        self.heads = nn.Linear(_STATE_SIZE, sum(self.sizes))

        self.profiles = nn.Embedding(len(vocabulary.profile_tokens) + 1, _SMALL, padding_idx=0)
        self.profiles.weight.data *= 0.02
        self.expected = nn.Linear(_STATE_SIZE, _SMALL)
        self.evidence = nn.Sequential(nn.Linear(EVIDENCE_SIZE, 32), nn.GELU(), nn.Linear(32, 1))

    def forward(
        self,
        vectors: Tensor,  # (b, t, encoder)
        sememes: Tensor,  # (b, t, sememe)
        matches: Tensor,  # (b, t, r): the kind of match.
        owners: Tensor,  # (f): each mention's question.
        focus: Tensor,  # (f, t): 1 on the mention's words.
        evidence: Tensor,  # (f, e, feature)
        profiles: Tensor,  # (f, e, token)
        relation_words: Tensor,
        word_sememes: Tensor,
        hop_relation: Tensor,
        hop_traits: Tensor,
        relations: Tensor,  # This and the rest come from `RelationNet`.
        directions: Tensor,
        domains: Tensor,
        priors: Tensor,
    ) -> Scores:
        words = self.read(vectors)
        marked = self.dropout(self._marked(words[owners], focus))
        states, _ = self.lstm(marked)
        states = states + self.upper(self.dropout(states))[0]
        weights = self.pooling(states).softmax(dim=1).transpose(1, 2)
        pooled = weights @ torch.cat([states, marked], dim=-1)
        pooled = self.dropout(pooled.reshape(-1, len(Slot), _POOLED_SIZE))
        outside = 1 - focus[..., None]

        word = self.word(pooled) @ relations.T
        question_sememes = (sememes[owners] * outside.long()).flatten(1)
        if self.training:  # A user's own sememe KB will differ from the one that training saw.
            question_sememes = question_sememes * (torch.rand(question_sememes.shape) > 0.1)
        question, attention = self.sememe.question(question_sememes, states)
        if self.channels == Channels.WORD:
            sememe, attention = 0 * word, 0 * attention
        else:
            in_context = self.sememe.relations(words, relation_words, word_sememes)
            sememe = question @ in_context.index_select(0, owners).transpose(1, 2)
        if self.channels == Channels.SEMEME:
            word = 0 * sememe
        by_relation = self.log_temperature.exp() * (word + sememe)  # Equation 6.

        # The cosines can't see direction or datatype. These terms can, but not which property.
        kinds, datatypes = self.shape(pooled).split([HOP_KINDS, len(Datatype)], dim=-1)
        hops = priors + kinds[..., hop_traits[:, 1]] + datatypes[..., hop_traits[:, 2]]
        if self.channels != Channels.SEMEME:  # These can, so they belong to the word channel.
            gates = (self.match_gate(states).sigmoid() * outside).transpose(1, 2)
            spelled = gates @ self.match_worth(matches).squeeze(-1)[owners]
            by_relation = by_relation + 6 * torch.tanh(spelled / 6)
            hops = hops + self.direction(pooled) @ directions.T / 4
        hops = hops + by_relation.index_select(2, hop_relation)

        own = (states * focus[..., None]).sum(dim=1) / focus.sum(dim=1, keepdim=True)
        summary = self.summary(self.dropout(torch.cat([own, states.amax(dim=1)], dim=-1)))
        uses, orders, forms, tenses, implied = self.heads(summary).split(self.sizes, dim=-1)

        tokens = (profiles > 0).sum(dim=-1, keepdim=True).clamp(min=1)
        sorts = self.dropout(self.profiles(profiles).sum(dim=2) / tokens.float().sqrt())
        links = 3 * self.evidence(evidence) + sorts @ self.expected(summary)[..., None]
        return Scores(
            *(hops, links.squeeze(-1), sorts @ domains.T),
            *(uses, orders, forms, tenses, implied),
            *(word, sememe, attention),
        )

    def _marked(self, words: Tensor, focus: Tensor) -> Tensor:
        if self.training:  # Hide half of the names, lest they be memorised, and a few other words.
            hidden = focus * (torch.rand(len(focus), 1) < 0.5) + (torch.rand(focus.shape) < 0.04)
            words = words * (hidden == 0)[..., None]
        return words + focus[..., None] * self.marker
