"""How often the public training sets ask about each property."""

import re
from collections import Counter
from collections.abc import Iterator

from kbqa.datasets import files

RARE_BELOW = 25

_PROPERTY = re.compile(r"(?<=[:/])P\d+\b")


def training_counts() -> Counter[str]:
    """By property, the number of questions whose query uses it. No model affects this."""
    return Counter(id for query in _training_queries() for id in set(_PROPERTY.findall(query)))


def is_rare(sparql: str, counts: Counter[str]) -> bool:
    """Whether the query needs a property that few training questions have."""
    return any(counts[id] < RARE_BELOW for id in _PROPERTY.findall(sparql))


def _training_queries() -> Iterator[str]:
    for file in (files.WWQ_TRAIN, files.QALD9_PLUS_TRAIN):
        yield from (row["sparql"] for row in files.read_json(file))
    yield from (row["sparql_wikidata"] for row in files.read_json(files.LCQUAD_LABELLED))
    for file in (files.LCQUAD_RESPLIT_TEST, files.LCQUAD_RESPLIT_VALID):
        for row in files.read_json(file)["questions"]:
            if row["id"].startswith("lcquad2_train_"):
                yield row["query"]["sparql"]
    for line in files.read_lines(files.SIMPLEQUESTIONS_TRAIN):
        predicate = line.split("\t")[1]  # "R19" is P19, backwards.
        yield f"wdt:P{predicate[1:]}"
