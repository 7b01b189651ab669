"""A mention, with everything that the ranker proposes for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kbqa.linking.linker import Link
from kbqa.linking.literals import Literal
from kbqa.linking.question import Name, Span
from query_graph.branches import Branch, Sorting
from query_graph.generator import Scored
from query_graph.graph import Form, Tense


@dataclass(frozen=True, slots=True, eq=False)
class RankedMention:
    """The generator's `Mention`. Its scores are log-probabilities."""

    source: Name | Literal
    score: float
    links: Mapping[str, Scored[Link]]  # By item id.
    branches: Sequence[Scored[Branch]]
    implied: Sequence[Scored[Branch | None]]
    sortings: Sequence[Scored[Sorting | None]]
    forms: Sequence[Scored[Form]]
    tenses: Sequence[Scored[Tense]]
    cosines: tuple[NDArray[np.float32], NDArray[np.float32]]  # Word, sememe; by slot and relation.
    attention: NDArray[np.float32]  # By word of the question, and sememe.

    @property
    def span(self) -> Span:
        return self.source.span
