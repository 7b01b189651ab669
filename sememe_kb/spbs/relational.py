"""The predictors that embed the graph of synsets and sememes: SPBS-RR and plain TransE."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize

from sememe_kb.encoder import Floats
from sememe_kb.spbs.lexicon import Labelled, Lexicon, Rows
from sememe_kb.spbs.ranking import RANK_THRESHOLD, Chosen, ranks, select
from sememe_kb.spbs.split import HAVE_SEMEME, Triple

DIMENSION = 800
MARGIN = 4.0  # τ
EQUIVALENCE = 0.05  # λ2 of equation 6; λ1 is the rest.
EPOCHS, RATE = 40, 0.05
TRIPLES_AT_ONCE, SYNSETS_AT_ONCE = 1024, 128
# Unbounded, the vectors would meet the margin by growing, and a relation would outweigh its head.
NODE_RADIUS, RELATION_RADIUS = 1.5, 0.3


class Embeddings:
    """Vectors of nodes and relations, with SGD steps that touch only a batch's own rows.

    The gradients are written out, which is several times faster than autograd here.
    """

    def __init__(self, nodes: int, relations: int, dimension: int, random: torch.Generator) -> None:
        self.nodes = 0.1 * normalize(torch.randn(nodes, dimension, generator=random))
        self.relations = torch.zeros(relations, dimension)
        self.equivalence = torch.zeros(dimension)

    def translation_step(
        self, triples: torch.Tensor, corrupted: torch.Tensor, margin: float, rate: float
    ) -> None:
        """Descend the margin loss of equations 3 and 4, for (head, relation, tail) rows."""
        heads, relations, tails = triples.T
        moved = self.nodes.index_select(0, heads).add_(self.relations.index_select(0, relations))
        true = moved - self.nodes.index_select(0, tails)
        false = moved.sub_(self.nodes.index_select(0, corrupted))
        excess = margin + true.norm(dim=1) ** 2 - false.norm(dim=1) ** 2
        active = excess.gt(0).nonzero().squeeze(1)
        true = true.index_select(0, active).mul_(2 * rate)
        false = false.index_select(0, active).mul_(2 * rate)
        self.nodes.index_add_(0, tails[active], true)
        self.nodes.index_add_(0, corrupted[active], false, alpha=-1)
        self.nodes.index_add_(0, heads[active], false.sub_(true))
        # A relation occurs hundreds of times in a batch, and would overshoot by the sum.
        shares = 1 / relations.bincount()[relations[active], None]
        self.relations.index_add_(0, relations[active], false.mul_(shares))

    def equivalence_step(
        self, synsets: torch.Tensor, sememes: torch.Tensor, starts: torch.Tensor, rate: float
    ) -> None:
        """Descend equation 5. Synset i has `sememes[starts[i]:starts[i + 1]]`."""
        sums = embedding_bag(sememes, self.nodes, starts[:-1], mode="sum")
        step = 2 * rate * (self.nodes[synsets] + self.equivalence - sums)
        self.nodes.index_add_(0, synsets, step, alpha=-1)
        self.nodes.index_add_(0, sememes, step.repeat_interleave(starts.diff(), dim=0))
        self.equivalence -= step.mean(dim=0)


class RelationalPredictor:
    """Ranks sememes by their distance from synset + have_sememe (equation 7).

    With no weight on the semantic `equivalence`, this is TransE.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        train: Labelled,
        relations: Sequence[Triple],
        equivalence: float = EQUIVALENCE,
    ) -> None:
        self._lexicon = lexicon
        names = [lexicon.synsets[row].id for row in train.rows]
        linked = (end for head, _, tail in relations for end in (head, tail))
        # Sememes come first, so that a sememe's node is its column; training synsets follow.
        self._node = {
            n: i for i, n in enumerate(dict.fromkeys([*lexicon.sememes, *names, *linked]))
        }
        first = len(lexicon.sememes)
        triples = torch.tensor(
            [(self._node[head], relation, self._node[tail]) for head, relation, tail in relations]
            + [(first + i, HAVE_SEMEME, j) for i, j in zip(*train.matrix.nonzero(), strict=True)]
        )

        random = torch.Generator().manual_seed(0)
        # One more node, never trained, stands for synsets that are not in the graph.
        nodes, relation_count = len(self._node) + 1, int(triples[:, 1].max()) + 1
        model = self._model = Embeddings(nodes, relation_count, DIMENSION, random)
        for epoch in range(EPOCHS):
            rate = RATE * min(1, 2 * (1 - epoch / EPOCHS))
            shuffled = triples[torch.randperm(len(triples), generator=random)]
            for batch in torch.split(shuffled, TRIPLES_AT_ONCE):
                corrupted = torch.randint(nodes - 1, (len(batch),), generator=random)
                # A sememe is replaced by a sememe: telling it from a synset teaches nothing.
                corrupted = torch.where(batch[:, 2] < first, corrupted % first, corrupted)
                model.translation_step(batch, corrupted, MARGIN, rate * (1 - equivalence))
                model.relations.renorm_(2, 0, RELATION_RADIUS)
            if equivalence:
                self._equivalence_epoch(train, rate * equivalence, random)
            model.nodes.renorm_(2, 0, NODE_RADIUS)

    def _equivalence_epoch(self, train: Labelled, rate: float, random: torch.Generator) -> None:
        for batch in torch.split(
            torch.randperm(len(train.rows), generator=random), SYNSETS_AT_ONCE
        ):
            labels = train.matrix[batch.numpy()]
            sememes, starts = (torch.tensor(a).long() for a in (labels.indices, labels.indptr))
            self._model.equivalence_step(batch + labels.shape[1], sememes, starts, rate)

    def scores(self, rows: Rows) -> Floats:
        nodes = [self._node.get(self._lexicon.synsets[row].id, -1) for row in rows]
        moved = self._model.nodes[nodes] + self._model.relations[HAVE_SEMEME]
        distances = torch.cdist(moved, self._model.nodes[: len(self._lexicon.sememes)]) ** 2
        return (-distances).numpy()

    def choose(self, scores: Floats) -> Chosen:
        """Distances share no scale, so δ is applied to reciprocal ranks, which picks three."""
        return select(np.reciprocal(ranks(scores), dtype=np.float32), RANK_THRESHOLD)
