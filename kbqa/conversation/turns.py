"""What a conversation is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kbqa.result import Result


@dataclass(frozen=True, slots=True)
class Request:
    """A question that stands alone, with what is already settled about it."""

    question: str
    items: Mapping[str, str] = field(default_factory=dict)  # From a name to its id.
    reading: int | None = None
    is_follow_up: bool = False
    hint: str | None = None  # For when the KB has no answer.


@dataclass(frozen=True, slots=True)
class Turn:
    request: Request
    result: Result

    def names(self) -> dict[str, str]:
        """The question's names, each with the id that it was taken for."""
        return {self.result.question[e.start : e.end]: e.id for e in self.result.entities}


class Unresolved(Exception):
    """A follow-up that can't be made to stand alone. The message says why."""
