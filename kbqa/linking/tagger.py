"""Finds the words of a question that name an item or a class, and its language."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from kbqa.linking.languages import LANGUAGES, function_word_votes
from kbqa.linking.question import Name, Question, Span, overlap

MAX_NAME_WORDS = 14
NO_NAME, ITEM, CLASS = range(3)
_MAX_NAMES = 5  # Each costs a request on live Wikidata.
_MIN_LOG_ODDS = -4.5
_SURE_LOG_ODDS = 8.0
_VOTE = 3.0
_ENGLISH_LEAD = 3.0  # A foreign title must not make an English question foreign.


@dataclass(frozen=True, slots=True)
class Tags:
    names: dict[Name, float]  # With their log-odds, best first. They may overlap.
    readable: float  # The log-odds that some query graph reads the question.
    lang: str

    def with_names(self, spans: Collection[Span]) -> "Tags":
        """These tags, given that the spans are names."""
        others = (n for n in self.names if not any(overlap(n.span, span) for span in spans))
        sure = {Name(span, is_class=False): _SURE_LOG_ODDS for span in spans}
        return replace(self, names=sure | {name: self.names[name] for name in others})


def tag(session: InferenceSession, question: Question, vectors: NDArray[np.float32]) -> Tags:
    spans, readable, languages = session.run(None, {"vectors": vectors[None]})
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
    named = {n for name, odds in names.items() if odds > 0 for n in range(*name.span)}
    votes = function_word_votes(w for n, w in enumerate(question.words) if n not in named)
    languages = languages[0] + _VOTE * np.array(votes)
    languages[LANGUAGES.index("en")] += _ENGLISH_LEAD
    return Tags(names, float(readable[0]), LANGUAGES[languages.argmax()])
