"""Evidence for and against each candidate sememe of a synset, as features for the fusion.

A labelled synset's features never depend on its own label. They are thus what they would be
for a new synset, and the fusion can learn from every labelled synset without cross-validation.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from sememe_kb.encoder import Floats, unit_rows
from sememe_kb.spbs.bags import RELATIONS, Bags, binary, graph_bags, rarity, scaled_rows, word_bags
from sememe_kb.spbs.lexicon import Labelled, Lexicon, Rows, indicator
from sememe_kb.spbs.ranking import top_columns
from sememe_kb.spbs.regression import LocalRegression, Neighbourhood, Similarity
from sememe_kb.spbs.semantic import weighted_labels

CANDIDATES = 32

# A synset's tokens of the first kind are looked for among labelled synsets' of the second.
SHARED_TOKENS = [
    *((kind, kind) for kind in ("lemma", "stem", "zh", "ja", "hanzi", "last_hanzi", "kanji")),
    *((kind, kind) for kind in ("european", "foreign", "gloss", "category")),
    *((kind, kind) for kind in ("hypernym", "lineage", "near")),
    *((kind, "self") for kind in (*RELATIONS, "grandparent")),
    ("self", "lineage"),
    ("gloss", "stem"),
    ("opening", "stem"),
    ("stem", "gloss"),
]
# A sememe's name is looked for in a kind of token, of the synsets that a relation leads to.
NAME_MATCHES = [
    *(("self", kind, "name") for kind in ("lemma", "first_lemma")),
    *(("self", kind, "name_stem") for kind in ("stem", "gloss", "opening")),
    *(("self", kind, "name_zh") for kind in ("zh", "ja")),
    *(("self", kind, "name_hanzi") for kind in ("hanzi", "kanji")),
    *((kind, "stem", "name_stem") for kind in ("hypernym", "near", "lineage", "hyponym")),
    ("near", "gloss", "name_stem"),
    ("near", "zh", "name_zh"),
    ("near", "hanzi", "name_hanzi"),
]


class Signals:
    """What can be worked out about synsets and sememes before any label is seen."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.bags: Bags = word_bags(lexicon) | graph_bags(lexicon)
        self.similarity = Similarity(lexicon, self.bags)
        self.names = {
            name: scaled_rows(self.bags[name] @ rarity(self.bags[name]), 1).T.tocsr()
            for name in {name for *_, name in NAME_MATCHES}
        }
        self.centres = lexicon.vectors[::8].astype(np.float32).mean(axis=0)
        names = lexicon.sememe_vectors.astype(np.float32)
        self.name_vectors = unit_rows(names - names.mean(axis=0))
        self.taxonomy = {
            kind: self._sememe_links(kinds)
            for kind, kinds in {
                "opposite": ("antonym", "converse"),
                "broader": ("hypernym",),
                "narrower": ("hyponym",),
            }.items()
        }

    def _sememe_links(self, kinds: tuple[str, ...]) -> sparse.csr_array:
        column = self.lexicon.sememe_column
        links: list[set[int]] = [set() for _ in column]
        for head, kind, tail in self.lexicon.taxonomy:
            if kind in kinds:
                links[column[head]].add(column[tail])
        return indicator([sorted(tails) for tails in links], len(column))


class Evidence:
    def __init__(self, signals: Signals, train: Labelled) -> None:
        self._signals = signals
        self._labels = train.matrix
        self._regression = LocalRegression(signals.similarity, train)
        self._own = np.full(len(signals.lexicon.synsets), -1)
        self._own[train.rows] = np.arange(len(train.rows))
        # For each token: how many labelled synsets have it, and how many with each sememe.
        bags = {kind: signals.bags[kind][train.rows] for _, kind in SHARED_TOKENS}
        self._totals = {kind: bag.sum(axis=0) for kind, bag in bags.items()}
        self._counts = {kind: (bag.T @ train.matrix).tocsr() for kind, bag in bags.items()}
        for counts in self._counts.values():
            counts.sum_duplicates()  # Sorted rows are searched by bisection.
        # Each sememe's prototype is the sum of its synsets, in the space of the similarity.
        dense = train.matrix.T @ signals.similarity.dense[train.rows]
        rare = train.matrix.T @ signals.similarity.sparse[train.rows]
        self._prototype_norms = (dense * dense).sum(axis=1) + (rare * rare).sum(axis=1)
        self._prototypes = dense.T, rare.T.tocsr()
        self._together = (train.matrix.T @ train.matrix).toarray()

    def gather(self, rows: Rows) -> tuple[Floats, Rows, Floats]:
        """Rough scores of all sememes, the best as candidates, and features for each of those."""
        signals, own = self._signals, self._own[rows]
        own_labels = self._labels[own].toarray() * (own >= 0)[:, None]
        near = self._regression.predict(rows, own)
        matches = [self._name_match(rows, *match) for match in NAME_MATCHES]
        views = unit_rows(signals.lexicon.vectors[rows].astype(np.float32) - signals.centres)
        cosines = [views[:, view] @ signals.name_vectors[:, view].T for view in (1, 2, 3)]
        cosines.append(self._prototype_cosines(rows, own_labels))
        antonyms = (signals.bags["antonym"][rows] @ self._counts["self"]).toarray()
        opposites = antonyms @ signals.taxonomy["opposite"]
        votes = weighted_labels(near.indices, near.similarities**3, self._labels)
        votes /= (near.similarities**3).sum(axis=1, keepdims=True) + 1e-6

        text, _, lemmas, prototype = cosines
        rough = near.scores + 0.3 * votes + 0.1 * opposites + 0.1 * (text + lemmas + prototype)
        rough += 0.015 * sum(matches)
        candidates = top_columns(rough, CANDIDATES)

        def pick(scores: Floats) -> Floats:
            return np.take_along_axis(scores, candidates, axis=1)

        held = pick(own_labels)
        related = [near.scores @ links for links in signals.taxonomy.values()]
        compared = [rough, near.scores, votes, *cosines]
        features: list[ArrayLike] = [
            np.arange(candidates.shape[1]),
            *map(pick, [*compared, *matches, *related, opposites]),
            *(pick(scores) - scores.max(axis=1, keepdims=True) for scores in compared),
            *self._neighbour_features(near, candidates),
            *self._company_features(pick(near.scores), candidates, held),
            *(
                feature
                for kinds in SHARED_TOKENS
                for feature in self._token_features(rows, *kinds, candidates, held)
            ),
            *(np.diff(signals.bags[k][rows].indptr)[:, None] for k in ("lemma", "zh", "european")),
        ]
        return rough, candidates, np.stack(np.broadcast_arrays(*features), -1, dtype=np.float32)

    def _prototype_cosines(self, rows: Rows, own_labels: Floats) -> Floats:
        """Cosines with each sememe's prototype, after taking the synset itself out of the sum."""
        similarity = self._signals.similarity
        dense, rare = similarity.dense[rows], similarity.sparse[rows]
        own = ((dense * dense).sum(axis=1) + (rare * rare).sum(axis=1))[:, None]
        products = dense @ self._prototypes[0] + (rare @ self._prototypes[1]).toarray()
        norms = self._prototype_norms - own_labels * (2 * products - own)
        cosines: Floats = (products - own_labels * own) / np.sqrt(own * norms.clip(min=0.1))
        return cosines.astype(np.float32)

    def _name_match(self, rows: Rows, relation: str, kind: str, name: str) -> Floats:
        """The share of each sememe's name that occurs among the tokens."""
        bags = self._signals.bags
        tokens = binary(bags[relation][rows] @ bags[kind])
        shares: Floats = (tokens @ self._signals.names[name]).toarray()
        return shares

    def _neighbour_features(self, near: Neighbourhood, candidates: Rows) -> Iterator[Floats]:
        width = near.indices.shape[1]
        labels = self._labels[near.indices.ravel()].tocoo()
        closest = np.zeros_like(near.scores)
        similarities = near.similarities.ravel()[labels.row]
        np.maximum.at(closest, (labels.row // width, labels.col), similarities)
        closest = np.take_along_axis(closest, candidates, axis=1)
        yield from (closest, closest - near.similarities[:, :1], near.similarities[:, :1])
        yield near.scores.clip(min=0).sum(axis=1, keepdims=True)

    def _company_features(self, scores: Floats, candidates: Rows, held: Floats) -> Iterator[Floats]:
        """How common a sememe is, and how it goes with the synset's other likely sememes."""
        together = self._together[candidates[:, :, None], candidates[:, None, :]]
        together -= held[:, :, None] * held[:, None, :]
        frequency = together.diagonal(axis1=1, axis2=2).copy()
        together *= 1 - np.eye(candidates.shape[1], dtype=np.float32)
        belief = scores.clip(0, 1)[:, None, :]
        implied = together / (frequency[:, None, :] + 1)
        implying = together / (frequency[:, :, None] + 1)
        # Exact counts would give the label away: one less than for other synsets means "yes".
        yield np.floor(np.log2(1 + frequency))
        for shares in (implied, implying):
            yield (shares * belief).max(axis=2)
            yield (shares * belief**2).sum(axis=2) / ((belief**2).sum(axis=2) + 1e-6)

    def _token_features(
        self, rows: Rows, kind: str, labelled_kind: str, candidates: Rows, held: Floats
    ) -> Iterator[Floats]:
        """The highest and the mean P(sememe | token) over a synset's tokens; NaN without any."""
        bags = self._signals.bags
        synset, token = bags[kind][rows].nonzero()
        best, mean = np.full((2, *candidates.shape), np.nan, np.float32)
        if len(token):
            mine = bags[labelled_kind][rows[synset], token] * (self._own[rows[synset]] >= 0)
            totals = self._totals[labelled_kind][token] - mine
            synset, token, mine, totals = (a[totals > 0] for a in (synset, token, mine, totals))
        if len(token):
            counts = self._counts[labelled_kind][token[:, None], candidates[synset]].toarray()
            shares = (counts - mine[:, None] * held[synset]) / (totals[:, None] + 1)
            present, starts, sizes = np.unique(synset, return_index=True, return_counts=True)
            best[present] = np.maximum.reduceat(shares, starts)
            mean[present] = np.add.reduceat(shares, starts) / sizes[:, None]
        yield from (best, mean)
