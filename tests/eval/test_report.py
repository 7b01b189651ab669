from eval.benchmarks import QuestionSet
from eval.cases import Case
from eval.metrics import Convention
from eval.report import summarise
from eval.trial import Trial


def trial(given, expected, confidence=1.0, published=None, lang=None):
    answers = [{"value": value} for value in given]
    result = {"status": "answered" if given else "no_data", "answers": answers}
    case = Case("1", "q?", lang, published=published and frozenset(published))
    expected = None if expected is None else frozenset(expected)
    return Trial(case, result | {"confidence": confidence}, expected, None, None, 0.0)


def report(*trials):
    return summarise("run", QuestionSet("set", [], Convention.WWQ), {}, trials)


def test_calibration_counts_the_answers_that_can_be_judged():
    found = report(
        trial("a", "a", 0.9),
        trial("a", "a", 1.0),
        trial("ab", "a", 0.95),
        trial("a", "b", 0.89),
        trial("", "a", 0.99),
        trial("a", None, 0.99),
    )
    assert (found.right_when_confident.value, found.right_when_confident.questions) == (66.7, 3)
    bands = [(b.low, b.answers, b.confidence, b.exact, b.precision) for b in found.calibration]
    assert bands == [(0.7, 1, 89, 0, 0), (0.9, 3, 95, 66.7, 83.3)]
    assert found.calibration_error == 43.5  # (89 + 3 × 28.3) / 4


def test_where_the_gold_query_is_empty_a_published_answer_is_no_fault():
    figures = report(
        trial("", ""), trial("a", "", published="ab"), trial("c", "", published="ab")
    ).gold_query
    assert {name: figure.value for name, figure in figures.items()} == {
        "declined": 66.7,
        "answer_precision": 50,
    }


def test_languages_are_listed_when_there_are_several():
    english, german = trial("a", "a", lang="en"), trial("a", "b", lang="de")
    assert report(english).by_language == {}
    figures = report(english, german).by_language
    assert {lang: figure.value for lang, figure in figures.items()} == {"de": 0, "en": 100}
