"""Finds the words of a question that name an item or a class."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from kbqa.linking.linker import Name

MAX_NAME_WORDS = 14
NO_NAME, ITEM, CLASS = range(3)
_MAX_NAMES = 5  # Each costs a request on live Wikidata.
_MIN_LOG_ODDS = -4.5


@dataclass(frozen=True, slots=True)
class Tags:
    names: dict[Name, float]  # With their log-odds, best first. They may overlap.
    readable: float  # The log-odds that some query graph reads the question.


def tag(session: InferenceSession, vectors: NDArray[np.float32]) -> Tags:
    spans, readable = session.run(None, {"vectors": vectors[None]})
    logits = spans[0]  # By first word, length and kind.
    odds = np.logaddexp(logits[..., ITEM], logits[..., CLASS]) - logits[..., NO_NAME]
    starts, extras = np.indices(odds.shape)
    odds[starts + extras >= len(vectors)] = -np.inf
    names = {}
    for rank, flat in enumerate(np.argsort(-odds, axis=None)[:_MAX_NAMES]):
        start, extra = divmod(int(flat), MAX_NAME_WORDS)
        if rank == 0 or odds[start, extra] > _MIN_LOG_ODDS:
            is_class = logits[start, extra, CLASS] > logits[start, extra, ITEM]
            names[Name((start, start + extra + 1), bool(is_class))] = float(odds[start, extra])
    return Tags(names, float(readable[0]))
