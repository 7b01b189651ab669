"""What a question returns."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Literal
from urllib.parse import quote

from query_graph.wording import Tree

FORMAT_VERSION = 1
LIST_SEPARATOR = " | "  # Labels and numbers hold commas.

Value = str | int | float | bool


class Status(StrEnum):
    ANSWERED = "answered"
    NO_DATA = "no_data"
    NOT_UNDERSTOOD = "not_understood"
    ERROR = "error"


STATUS_WORDS = {
    Status.ANSWERED: "Answered",
    Status.NO_DATA: "No answer",
    Status.NOT_UNDERSTOOD: "Not understood",
    Status.ERROR: "Error",
}


def item_url(id: str) -> str:
    return f"https://www.wikidata.org/wiki/{id}"


@dataclass(frozen=True, slots=True)
class Answer:
    value: Value  # An item id, a number, an ISO date, yes or no, or text.
    label: str  # For people: "Richard Nixon", "8,848 metre", "4 August 1961".
    kind: Literal["item", "number", "date", "boolean", "text"]
    unit: str | None = None

    @property
    def url(self) -> str | None:
        """An item's page on Wikidata."""
        return item_url(str(self.value)) if self.kind == "item" else None


@dataclass(frozen=True, slots=True)
class Entity:
    """The item that the characters from `start` to `end` of the question were taken for."""

    id: str
    label: str
    description: str
    start: int
    end: int

    @property
    def url(self) -> str:
        return item_url(self.id)


@dataclass(frozen=True, slots=True)
class Qualifier:
    property: str
    property_label: str
    value: Answer


@dataclass(frozen=True, slots=True)
class Statement:
    """A statement of the KB that an answer rests on."""

    text: str  # "Berlin, population: 3,769,495, as of 2019"
    url: str  # Where Wikidata shows it, with its references.
    subject: str
    subject_label: str
    property: str
    property_label: str
    value: Answer
    qualifiers: tuple[Qualifier, ...]  # Its dates, and those that the reading uses.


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
    readings: tuple[RankedReading, ...]  # Best first.
    sememes: tuple[AttendedSememe, ...]
    namesakes: tuple[Entity, ...]  # What else the question's names may denote.


@dataclass(frozen=True, slots=True)
class Result:
    question: str
    status: Status
    kb: str
    answers: tuple[Answer, ...] = ()
    reading: str | None = None
    sparql: str | None = field(default=None, repr=False)
    confidence: float = 0.0
    entities: tuple[Entity, ...] = field(default=(), repr=False)
    reason: str | None = None  # Why there is no answer, or what its evidence lacks.
    truncated: bool = field(default=False, repr=False)  # There may be more answers than these.
    explanation: Explanation | None = field(default=None, repr=False)
    evidence: tuple[Statement, ...] | None = field(default=None, repr=False)  # None: not fetched.
    lang: str | None = field(default=None, repr=False)  # What the question was read in.

    @property
    def query_url(self) -> str | None:
        """Opens `sparql` in Wikidata's query editor."""
        return self.sparql and f"https://query.wikidata.org/#{quote(self.sparql, safe='')}"

    def to_dict(self) -> dict[str, Any]:
        """The result as `--format json` prints it."""
        fields = {"format_version": FORMAT_VERSION, **asdict(self, dict_factory=_json_object)}
        if self.evidence is not None:
            fields["query_url"] = self.query_url
        return fields

    def to_row(self) -> dict[str, Value | None]:
        """The result as one row of a table. A lone answer's value keeps its type."""
        values = [answer.value for answer in self.answers]
        units = [answer.unit or "" for answer in self.answers]
        row: dict[str, Value | None] = {
            "question": self.question,
            "status": self.status.value,
            "answer": _joined([answer.label for answer in self.answers]),
            "value": values[0] if len(values) == 1 else _joined(list(map(str, values))),
            "unit": _joined(units if len(set(units)) > 1 else units[:1]),
            "truncated": self.truncated,
            "reading": self.reading,
            "confidence": self.confidence,
            "reason": self.reason,
            "sparql": self.sparql,
        }
        if self.evidence is not None:
            row["evidence"] = _joined([f"{each.text} ({each.url})" for each in self.evidence])
            row["query_url"] = self.query_url
        return row

    def __str__(self) -> str:
        labels = _joined([answer.label for answer in self.answers])
        return labels or f"{STATUS_WORDS[self.status]}: {self.reason}"

    def _repr_html_(self) -> str:
        from kbqa.notebook import to_html

        return to_html(self)


def _json_object(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in fields
        if value is not None or name not in ("unit", "explanation", "evidence")
    }


def _joined(texts: list[str]) -> str | None:
    return LIST_SEPARATOR.join(texts) or None
