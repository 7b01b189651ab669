import pytest

from kbqa.datasets.example import Example
from kbqa.datasets.frames import Frames
from query_graph.graph import Hop, QueryGraph

GENRE = (Hop("P136"),)


@pytest.fixture(scope="module")
def frames():
    def example(before, name, after):
        span = len(before), len(before + name)
        return Example(before + name + after, QueryGraph("Q1", GENRE), "test", {"Q1": span})

    wordings = [("what genre is ", ""), ("what genre is the film ", ""), ("is ", " rock or jazz")]
    return Frames(
        example(before, name, after) for before, after in wordings for name in ("up", "jaws")
    )


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("What genre is Blue Train?", "Blue Train"),
        ("what genre is the film night of the comet", "night of the comet"),
        ("is blue train rock or jazz?", "blue train"),
    ],
)
def test_the_longest_known_wording_leaves_the_name(frames, question, name):
    start = question.index(name)
    assert frames.find(question, GENRE) == (start, start + len(name))


@pytest.mark.parametrize(
    "question", ["name the genre of heat", "what genre is heat the film", "what genre is", ""]
)
def test_an_unknown_wording_gives_nothing(frames, question):
    assert frames.find(question, GENRE) is None


def test_wordings_belong_to_their_relation(frames):
    assert frames.find("what genre is heat", (Hop("P57"),)) is None
