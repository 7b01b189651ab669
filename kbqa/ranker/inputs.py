"""A question's mentions as the arrays that the ranker's network reads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbqa.linking.linker import EVIDENCE_SIZE, MAX_LINKS, Link, profile
from kbqa.linking.literals import Literal
from kbqa.linking.question import Span
from kbqa.ranker.vocabulary import TIME_USES
from query_graph.branches import Anchor, Use

_PROFILE_TOKENS = 12


class Focus(NamedTuple):
    """By mention. Candidate 0 stands for "none of these"; the links follow."""

    focus: NDArray[np.float32]
    evidence: NDArray[np.float32]
    profiles: NDArray[np.int64]


def focus_arrays(
    words: int, mentions: Sequence[tuple[Span, Sequence[Link]]], token_rows: Mapping[str, int]
) -> Focus:
    focus = np.zeros((len(mentions), words), np.float32)
    evidence = np.zeros((len(mentions), 1 + MAX_LINKS, EVIDENCE_SIZE), np.float32)
    profiles = np.zeros((len(mentions), 1 + MAX_LINKS, _PROFILE_TOKENS), np.int64)
    for n, ((start, end), links) in enumerate(mentions):
        focus[n, start:end] = 1
        for place, link in enumerate(links, start=1):
            evidence[n, place] = link.evidence
            rows = [token_rows[token] for token in profile(link.item) if token in token_rows]
            profiles[n, place, : len(rows)] = rows
    return Focus(focus, evidence, profiles)


def literal_anchor(literal: Literal, use: Use) -> Anchor | None:
    """What a literal stands for in that use, if anything."""
    if use in TIME_USES:
        return literal.period
    return literal.place if use in (Use.NTH, Use.TOP) else literal.quantity
