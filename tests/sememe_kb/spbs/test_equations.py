"""The paper's equations and measures, against direct readings of them."""

from types import SimpleNamespace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from sememe_kb.spbs.lexicon import Labelled, indicator  # noqa: E402
from sememe_kb.spbs.predictors import Ensemble  # noqa: E402
from sememe_kb.spbs.ranking import average_precision, f1, select  # noqa: E402
from sememe_kb.spbs.relational import Embeddings  # noqa: E402
from sememe_kb.spbs.semantic import SemanticRecommender  # noqa: E402


def test_average_precision_and_f1():
    scores = np.array([[0.9, 0.8, 0.7, 0.1], [0.2, 0.1, 0.3, 0.0]], np.float32)
    gold = np.array([[1, 0, 0, 1], [1, 0, 0, 0]], bool)
    assert average_precision(scores, gold) == pytest.approx([(1 + 2 / 4) / 2, 1 / 2])
    chosen = select(scores, 0.5)
    assert chosen.tolist() == [[True, True, True, False], [False, False, True, False]]
    assert f1(chosen, gold) == pytest.approx([2 / 5, 0])


def test_sr_is_equation_2():
    vectors = np.random.default_rng(0).normal(size=(7, 4, 5)).astype(np.float16)
    labels = [[0], [0, 1], [2], [1, 2], [2], [0, 2]]
    train = Labelled(np.arange(6), indicator(labels, 4))
    scores = SemanticRecommender(SimpleNamespace(vectors=vectors), train).scores(np.array([6]))

    *known, target = (v / np.linalg.norm(v) for v in vectors[:, 1].astype(float))
    expected = np.zeros(4)
    for rank, other in enumerate(sorted(range(6), key=lambda i: -known[i] @ target), start=1):
        expected[labels[other]] += known[other] @ target * 0.8**rank
    assert scores[0] == pytest.approx(expected, abs=1e-5)


def test_the_ensemble_is_equation_8():
    def part(*scores):
        return SimpleNamespace(scores=lambda rows: np.array([scores], np.float32))

    scores = Ensemble(part(9, 5, 1), part(-3, -1, -2)).scores(np.array([0]))
    assert scores[0] == pytest.approx([0.45 + 0.55 / 3, 0.45 / 2 + 0.55, 0.45 / 3 + 0.55 / 2])


@pytest.fixture
def model():
    random = torch.Generator().manual_seed(0)
    model = Embeddings(6, 3, 4, random)
    model.nodes, model.relations, model.equivalence = (
        torch.randn(shape, generator=random) for shape in [(6, 4), (3, 4), (4,)]
    )
    return model


def test_a_translation_step_descends_equation_3(model):
    triples = torch.tensor([[0, 0, 1], [0, 0, 2], [3, 1, 1], [4, 2, 5], [1, 2, 3]])
    corrupted = torch.tensor([4, 5, 2, 0, 5])
    nodes, relations = (t.clone().requires_grad_() for t in (model.nodes, model.relations))
    moved = nodes[triples[:, 0]] + relations[triples[:, 1]]
    true, false = (((moved - nodes[t]) ** 2).sum(1) for t in (triples[:, 2], corrupted))
    losses = (1 + true - false).relu()
    assert 0 < losses.count_nonzero() < len(losses)
    losses.sum().backward()

    model.translation_step(triples, corrupted, margin=1, rate=0.1)
    torch.testing.assert_close(model.nodes, nodes - 0.1 * nodes.grad)
    means = relations.grad / triples[:, 1].bincount()[:, None]
    torch.testing.assert_close(model.relations, relations - 0.1 * means)


def test_an_equivalence_step_descends_equation_5(model):
    nodes, relation = (t.clone().requires_grad_() for t in (model.nodes, model.equivalence))
    sememes = {4: [0, 1], 5: [1, 2, 3]}
    sum(((nodes[b] + relation - nodes[s].sum(0)) ** 2).sum() for b, s in sememes.items()).backward()

    model.equivalence_step(*map(torch.tensor, ([4, 5], [0, 1, 1, 2, 3], [0, 2, 5])), rate=0.1)
    torch.testing.assert_close(model.nodes, nodes - 0.1 * nodes.grad)
    torch.testing.assert_close(model.equivalence, relation - 0.1 * relation.grad / 2)
