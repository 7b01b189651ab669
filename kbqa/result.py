"""What a question returns."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Literal

from query_graph.wording import Tree

FORMAT_VERSION = 1


class Status(StrEnum):
    ANSWERED = "answered"
    NO_DATA = "no_data"
    NOT_UNDERSTOOD = "not_understood"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Answer:
    value: str | int | float | bool  # An item id, a number, an ISO date, yes or no, or text.
    label: str  # For people: "Richard Nixon", "8,848 metre", "4 August 1961".
    kind: Literal["item", "number", "date", "boolean", "text"]
    unit: str | None = None


@dataclass(frozen=True, slots=True)
class Entity:
    """The item that the characters from `start` to `end` of the question were taken for."""

    id: str
    label: str
    description: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class RankedReading:
    reading: str
    probability: float
    word: float  # Each channel's cosine, averaged over the reading's relations.
    sememe: float
    has_result: bool | None  # None: the KB was not asked.


@dataclass(frozen=True, slots=True)
class AttendedSememe:
    sememe: str
    word: str
    weight: float


@dataclass(frozen=True, slots=True)
class Explanation:
    graph: Tree
    readings: tuple[RankedReading, ...]  # The chosen one, then the runners-up.
    sememes: tuple[AttendedSememe, ...]


@dataclass(frozen=True, slots=True)
class Result:
    question: str
    status: Status
    kb: str
    answers: tuple[Answer, ...] = ()
    reading: str | None = None
    sparql: str | None = None
    confidence: float = 0.0
    entities: tuple[Entity, ...] = ()
    reason: str | None = None  # Why there is no answer.
    truncated: bool = False  # There may be more answers than these.
    explanation: Explanation | None = None

    def to_dict(self) -> dict[str, Any]:
        """The result as `--format json` prints it."""
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        if not self.explanation:
            del fields["explanation"]
        for answer in fields["answers"]:
            if answer["unit"] is None:
                del answer["unit"]
        return fields
