"""A question with its gold reading, as training consumes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from query_graph.graph import QueryGraph


@dataclass(frozen=True, slots=True)
class Example:
    question: str
    graph: QueryGraph | None  # None: no query graph reads this text, so it must be declined.
    source: str
    # Where the question names each of the graph's items, in characters. An item that is only
    # implied ("brother" implies male) has no span.
    spans: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    lang: str = "en"
