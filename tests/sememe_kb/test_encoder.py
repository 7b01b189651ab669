import numpy as np
import pytest
from safetensors.numpy import save_file

from sememe_kb import SememeKBError
from sememe_kb.encoder import MAX_PIECES, WIDTH, Encoder
from sememe_kb.encoder_files import PIECES, WEIGHTS, prepared_files


@pytest.fixture(scope="module")
def encoder():
    return Encoder.load()


@pytest.fixture
def own_copy(monkeypatch, tmp_path):
    """An empty cache, and an empty folder that is named as the user's copy of the model."""
    (tmp_path / "model").mkdir()
    monkeypatch.setenv("KBQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("KBQA_ENCODER", str(tmp_path / "model"))
    return tmp_path / "model"


def test_translations_are_closer_than_other_sentences(encoder):
    texts = ["Who is her husband?", "她的丈夫是谁？", "How high is the volcano?"]
    english, chinese, other = encoder.embed(texts)
    assert english @ english == pytest.approx(1)
    assert english @ chinese > 0.8 > 0.3 > english @ other


@pytest.mark.parametrize("text", ["Who  wrote Émile?", "法国的首都", "a 🙂 b\ud800c", ""])
def test_pieces_cover_the_text_in_order(encoder, text):
    encoding = encoder.encode(text)
    assert encoding.vectors.shape == (len(encoding.offsets), 2 * WIDTH)
    assert "".join(text[start:end] for start, end in encoding.offsets) == text.replace(" ", "")


def test_a_text_longer_than_the_model_is_encoded_whole(encoder):
    assert len(encoder.encode("the " * (MAX_PIECES + 5)).vectors) == MAX_PIECES + 5


def test_a_copy_without_its_files_is_named(own_copy):
    with pytest.raises(SememeKBError, match=f"has no {WEIGHTS}. Set KBQA_ENCODER"):
        Encoder.load()


def test_other_weights_are_refused_and_nothing_is_cached(own_copy, tmp_path):
    save_file({"other": np.zeros(1, np.float32)}, own_copy / WEIGHTS)
    (own_copy / PIECES).touch()
    with pytest.raises(SememeKBError, match="Could not prepare the text encoder") as caught:
        Encoder.load()
    assert "\n" not in str(caught.value)
    assert not [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]


def test_a_cache_that_cannot_be_written_is_named(own_copy, tmp_path):
    for path in (own_copy / WEIGHTS, own_copy / PIECES, tmp_path / "cache"):
        path.touch()
    with pytest.raises(SememeKBError, match="Set KBQA_CACHE to another folder"):
        Encoder.load()


@pytest.mark.parametrize("damaged", [0, 1])
def test_a_damaged_cache_says_what_to_delete(tmp_path, capfd, damaged):
    paths = [*prepared_files()]
    paths[damaged] = tmp_path / "damaged"
    paths[damaged].write_bytes(b"half a file")
    with pytest.raises(SememeKBError, match=f"Delete {paths[0].parent}"):
        Encoder(*paths).encode("husband")
    assert capfd.readouterr().err == ""
