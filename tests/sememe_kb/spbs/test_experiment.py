"""Training and evaluation from end to end, on a miniature of the public data."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

pytest.importorskip("torch")

from cli.main import app
from cli.sememes_build import PredictorName
from sememe_kb import SememeKB, SememeKBError
from sememe_kb.encoder import Encoder
from sememe_kb.spbs.evaluation import Measures, Outcome, analyse
from sememe_kb.spbs.evidence import Evidence, Signals
from sememe_kb.spbs.experiment import run_experiment
from sememe_kb.spbs.lexicon import Lexicon
from sememe_kb.spbs.split import Split, read_split
from sememe_kb.text_model import TextPredictor
from tests.sememe_kb.miniature import TOPICS


def sememes(*arguments):
    result = CliRunner().invoke(app, ["sememes", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def rankings(folder):
    lines = (folder / "rankings.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def report(world):
    return json.loads(sememes("eval", "--format", "json", "-o", world.folder / "results"))


def test_every_predictor_learns_the_topics(world, report):
    assert list(report) == list(PredictorName)
    # Ranking by chance gives a MAP of about 10 here.
    assert {name: row["map"] for name, row in report.items() if row["map"] < 35} == {}
    assert report["best"]["map"] > 70
    assert report["best"]["count"] == report["best"]["by_pos"]["noun"]["count"] == 18
    assert report["ensemble"]["published"]["all"] == {"map": 57.6, "f1": 45.6}


def test_the_saved_rankings_give_the_reported_figures(world, report):
    lines = [line for line in rankings(world.folder / "results") if line["predictor"] == "best"]
    assert [line["synset"] for line in lines] == world.parts["TEST"]
    precisions, f1s = [], []
    for line in lines:
        gold, chosen = set(world.labels[line["synset"]]), set(line["predicted"])
        hits = [rank for rank, name in enumerate(line["ranking"], start=1) if name in gold]
        precisions.append(sum(n / rank for n, rank in enumerate(hits, start=1)) / len(gold))
        f1s.append(2 * len(gold & chosen) / (len(gold) + len(chosen)))
    assert 100 * np.mean(precisions) == pytest.approx(report["best"]["map"], abs=0.01)
    assert 100 * np.mean(f1s) == pytest.approx(report["best"]["f1"], abs=0.01)


def test_the_three_analyses_are_plotted(world, report):
    for name in ("synset-degree", "sememe-count", "sememe-degree"):
        assert (world.folder / "results" / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_the_table_shows_the_published_figures(world):
    heading, ours, published = sememes("eval", "-p", "sr", "--split", "valid").splitlines()
    assert heading.split() == ["MAP", "/", "F1", "noun", "(18)", "all", "(18)"]
    assert ours.startswith("sr ")
    assert published.split() == ["published", "65.0", "/", "50.0", "-"]


def test_no_held_out_label_reaches_a_predictor(world, report, monkeypatch, tmp_path):
    """Held-out synsets swap their labels in every file, and no prediction changes."""
    held_out = world.parts["VALID"] + world.parts["TEST"]
    swapped = {a: world.labels[b] for a, b in zip(held_out, reversed(held_out), strict=True)}
    with monkeypatch.context() as patch:
        world.provide_labels(patch, world.labels | swapped, tmp_path / "data")
        table = run_experiment(list(PredictorName), output=tmp_path / "results")
    assert table["best"]["all"].map < report["best"]["map"] - 30
    before, after = rankings(world.folder / "results"), rankings(tmp_path / "results")
    for field in ("ranking", "predicted"):
        assert [line[field] for line in after] == [line[field] for line in before]


def test_a_synsets_evidence_ignores_its_own_label(world):
    lexicon, train = Lexicon.load(Encoder.load()), read_split().train
    signals, synset = Signals(lexicon), next(iter(train))
    row = np.array([lexicon.synset_row[synset]])
    (_, candidates, features), (_, other_candidates, other_features) = (
        Evidence(signals, lexicon.labelled(labels)).gather(row)
        for labels in (train, train | {synset: TOPICS[1:]})
    )
    assert candidates.tolist() == other_candidates.tolist()
    np.testing.assert_allclose(features, other_features, atol=1e-4)


def test_the_analyses_group_nouns_by_range():
    gold = {"1-n": ("a",), "2-n": ("a", "b"), "3-v": ("b",)}
    outcome = Outcome(gold, np.array([[1, 0.5], [0.5, 0.25], [0, 0]]), [], np.zeros(3, int))
    split = Split({f"{n}-r": ("a",) for n in range(10)}, {}, gold, {}, [("2-n", 1, "9-n")] * 5)
    first, second = Measures(100, 50, 1), Measures(50, 25, 1)
    assert analyse(outcome, split) == {
        "synset degree": {"0–4": first, "5–9": second},
        "sememe count": {"1": first, "2": second},
        "sememe degree": {"0–9": second, "10–24": Measures(75, 37.5, 1)},
    }


def test_train_makes_a_kb_and_a_text_model(world, tmp_path):
    sememes("train", "-o", tmp_path / "model")
    kb = SememeKB.open(tmp_path / "model" / "sememes.zip")
    right = [kb.sense(s).sememes[0].name in names for s, names in world.labels.items()]
    assert np.mean(right) > 0.8
    assert kb.senses("谁", "zh") and "Princeton's licence." in kb.licences
    predictor = TextPredictor(tmp_path / "model" / "text-model.safetensors")
    assert predictor.predict("a fish that lives in rivers")[0].name == "fish|鱼"
    with pytest.raises(SememeKBError, match="already exists"):
        sememes("train", "-o", tmp_path / "model")
