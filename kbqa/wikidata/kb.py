"""The one interface to a knowledge base: search by name, and run SPARQL."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple, Protocol


class Term(NamedTuple):
    """A value in a query's result."""

    kind: Literal["iri", "literal", "blank"]
    value: str
    datatype: str = ""  # A literal's datatype IRI; empty for text.
    lang: str = ""


Row = dict[str, Term]  # Unbound variables are absent.


class Hit(NamedTuple):
    """An item that a search found."""

    id: str
    matched: str  # The label or alias that matched.
    is_alias: bool


class KnowledgeBase(Protocol):
    """Safe to share between threads. Every failure is a `KBError`, never an empty result."""

    @property
    def name(self) -> str:
        """How to tell the user which KB this is."""

    @property
    def fingerprint(self) -> str:
        """Changes when what was cached about the KB's schema must be read again."""

    def search(self, names: Sequence[str], lang: str, limit: int) -> list[list[Hit]]:
        """For each name, the items that it may denote: closest match first, then best known."""

    def complete(self, start: str, lang: str, limit: int) -> list[Hit]:
        """Items with a name that starts so, best known first. A bare endpoint needs it whole."""

    def select(self, query: str) -> list[Row]:
        """Run a standard SPARQL SELECT query that declares its prefixes."""

    def deadline(self) -> AbstractContextManager[None]:
        """Within this, the calling thread's requests share one question's time limit."""
