"""Finds a name that the KB doesn't know by the words around it: "where was ___ born"."""

from collections import Counter
from collections.abc import Iterable

from kbqa.datasets.example import Example
from kbqa.datasets.words import words_of
from query_graph.graph import Hop

_MIN_SEEN = 2
_MAX_NAME_WORDS = 8
_LINKS = ("of", "the", "and", "a", "in", "to", "s")  # Common both in names and around them.

_Side = tuple[tuple[Hop, ...], tuple[str, ...]]  # A chain, and the words before or after a name.


class Frames:
    """Learned from aligned questions that name only their topic."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self._before: Counter[_Side] = Counter()
        self._after: Counter[_Side] = Counter()
        self._inside: Counter[str] = Counter()
        self._outside: Counter[str] = Counter()
        for example in examples:
            assert example.graph
            [(start, end)] = example.spans.values()
            words = words_of(example.question)
            before = tuple(word.text for word in words if word.end <= start)
            after = tuple(word.text for word in words if word.start >= end)
            self._before[example.graph.chain, before] += 1
            self._after[example.graph.chain, after] += 1
            self._inside.update(word.text for word in words if start <= word.start < end)
            self._outside.update(before + after)

    def find(self, question: str, chain: tuple[Hop, ...]) -> tuple[int, int] | None:
        """What the longest known opening and ending leave, if that looks like a name alone."""
        words = words_of(question)
        texts = tuple(word.text for word in words)
        cuts = range(len(texts) + 1)
        first = max((n for n in cuts if self._before[chain, texts[:n]] >= _MIN_SEEN), default=None)
        end = min((n for n in cuts if self._after[chain, texts[n:]] >= _MIN_SEEN), default=None)
        if first is None or end is None or not 0 < end - first <= _MAX_NAME_WORDS:
            return None
        name = texts[first:end]
        inner = [text for text in name[1:-1] if text not in _LINKS]
        edges = (*name[1:2], name[-1]) if name[0] == "the" else (name[0], name[-1])
        if any(self._outside[text] > self._inside[text] for text in (*edges, *inner)):
            return None
        start, stop = words[first].start, words[end - 1].end
        return None if "(" in question[start:stop] else (start, stop)
