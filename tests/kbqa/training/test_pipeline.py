"""Training from end to end, on questions generated from the sample KB."""

import pytest

pytest.importorskip("torch")

from kbqa import KBQA
from kbqa.errors import InputError
from kbqa.ranker.vocabulary import Channels
from kbqa.training.pipeline import train, train_from_public_data
from kbqa.training.recipe import Recipe
from kbqa.training.synthetic import foreign_examples, synthetic_examples
from kbqa.wikidata.connect import open_kb


@pytest.fixture(scope="module")
def kb():
    return open_kb("sample")


@pytest.fixture(scope="module")
def examples(kb):
    return [*synthetic_examples(kb, 400, seed=0), *foreign_examples(kb, 40, seed=0)]


def trained(examples, kb, folder, **recipe):
    train(examples, kb, folder, Recipe(**recipe), report=lambda message: None)
    return folder


def test_a_trained_model_answers_without_torch_modules(examples, kb, tmp_path):
    model = trained(examples, kb, tmp_path / "model", epochs=3)
    result = KBQA("sample", model=model).ask("When was Abraham Lincoln born?", reading=1)
    assert [answer.value for answer in result.answers] == ["1809-02-12"]


def test_the_seed_fixes_the_model_and_a_lone_channel_is_alone(examples, kb, tmp_path):
    first, second = (
        trained(examples[:120], kb, tmp_path / name, channels=Channels.SEMEME, epochs=1)
        for name in "ab"
    )
    assert all(file.read_bytes() == (second / file.name).read_bytes() for file in first.iterdir())
    result = KBQA("sample", model=first).ask(
        "Who wrote Emma?", items={"Emma": "Q223880"}, explain=True, reading=1
    )
    assert all(reading.word == 0 != reading.sememe for reading in result.explanation.readings)


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="in use"):
        train_from_public_data("sample", tmp_path, Recipe(), [], print)
    assert (tmp_path / "notes.txt").read_text() == "mine"
