import subprocess
import sys

import pytest

from sememe_kb import SememeKBError
from sememe_kb.text_model import LONGEST_TEXT, PACKAGED_MODEL, TextModel, TextPredictor


@pytest.fixture(scope="module")
def predictor():
    return TextPredictor()


@pytest.mark.parametrize(
    ("word", "definition", "expected"),
    [
        ("vlogger", "a person who makes videos for the web", "human|人"),
        ("", "a small fish that lives in cold rivers", "fish|鱼"),
        ("", "eine ansteckende Krankheit der Lunge", "disease|疾病"),
        ("", "一种有六根弦的乐器", "MusicTool|乐器"),
        ("", "burung kecil yang hidup di hutan", "bird|禽"),  # Indonesian: not in the KB.
        ("남편", "", "human|人"),
    ],
)
def test_a_new_word_or_definition_gets_its_main_sememe(predictor, word, definition, expected):
    assert expected in [sememe.name for sememe in predictor.predict(word, definition)]


def test_top_gives_so_many_best_first(predictor):
    confidences = [sememe.confidence for sememe in predictor.predict("selfie", top=12)]
    assert len(confidences) == 12
    assert confidences == sorted(confidences, reverse=True)


def test_the_kb_knows_every_sememe_of_the_model(kb):
    assert set(TextModel.load(PACKAGED_MODEL).sememe_names) <= set(kb.sememe_names)


@pytest.mark.parametrize(
    ("text", "message"), [(" ?! ", "nothing to predict"), ("a" * (LONGEST_TEXT + 1), "over 1,000")]
)
def test_an_empty_or_long_text_is_refused(predictor, text, message):
    with pytest.raises(SememeKBError, match=message):
        predictor.predict(text)


def test_a_file_that_is_no_model_is_refused(small_kb):
    for path in (small_kb, small_kb.parent, small_kb.with_name("gone")):
        with pytest.raises(SememeKBError, match="Could not read the text model"):
            TextPredictor(path)


def test_predicting_needs_nothing_of_the_train_extra():
    script = (
        "import sys\n"
        "sys.modules.update(dict.fromkeys(['torch', 'scipy', 'nltk', 'transformers']))\n"
        "from sememe_kb.text_model import TextPredictor\n"
        "assert TextPredictor().predict('selfie')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
