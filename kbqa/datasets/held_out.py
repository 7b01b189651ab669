"""The evaluation questions, which the training sets repeat and so must be cleared of."""

from collections.abc import Iterator

from kbqa.datasets import files
from kbqa.datasets.words import spelled


def question_key(text: str) -> str:
    """The same for texts that differ only in case, accents, spacing or punctuation."""
    return "".join(spelled(text))


def held_out_questions() -> set[str]:
    """The `question_key` of every evaluation question, in each of its languages."""
    return {question_key(text) for text in _evaluation_texts() if text}


def _evaluation_texts() -> Iterator[str | None]:
    for file, column in (
        (files.WWQ_DEV, "utterance"),
        (files.WWQ_TEST, "question"),
        (files.WEBQSP_WD_TEST, "utterance"),
        (files.QALD9_PLUS_TEST, "question"),
        (files.TEMPQA_WD_DEV, "TEXT"),
        (files.RUBQ_DEV, "question_text"),
        (files.RUBQ_DEV, "question_eng"),
    ):
        yield from (row[column] for row in files.read_json(file))
    for file in (files.QALD7_TRAIN, files.QALD7_TEST, files.QALD9_PLUS_TEST_TRANSLATED):
        for row in files.read_json(file)["questions"]:
            yield from (version.get("string") for version in row["question"])
    for row in files.read_json(files.MINTAKA_DEV):
        yield row["question"]
        yield from row["translations"].values()
    for line in files.read_lines(files.SIMPLEQUESTIONS_VALID):
        yield line.split("\t")[-1]
