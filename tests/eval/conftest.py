import json

import pytest

from eval.system import System


@pytest.fixture(scope="session")
def system():
    return System("sample")


@pytest.fixture
def write_lines(tmp_path):
    def write(rows):
        path = tmp_path / "questions.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture
def mixed_file(write_lines):
    """One question that is right, one half right, one wrong, and one that the KB can't answer."""
    return write_lines(
        [
            {
                "id": "right",
                "kind": "plain",
                "question": "What is the capital of France?",
                "sparql": "SELECT ?x { wd:Q142 wdt:P36 ?x }",
                "published": ["Q90"],
            },
            {
                "id": "half",
                "kind": "odd",
                "question": "What is the capital of Japan?",
                "sparql": "SELECT ?x { VALUES ?c { wd:Q17 wd:Q142 wd:Q183 } ?c wdt:P36 ?x }",
                "published": ["Q1490"],
            },
            {
                "id": "wrong",
                "kind": "odd",
                "question": "What is the capital of Germany?",
                "sparql": "SELECT ?x { wd:Q142 wdt:P36 ?x }",
                "published": ["Q90"],
            },
            {
                "id": "absent",
                "kind": "plain",
                "question": "When did Barack Obama die?",
                "sparql": "SELECT ?x { wd:Q76 wdt:P570 ?x }",
                "published": [],
            },
        ]
    )
