"""What a reading of a question is: a core chain from a topic to the answer, plus constraints.

Items and properties are Wikidata ids ("Q30", "P6"). A constraint's `node` counts hops back from
the answer: 0 is the answer, 1 the middle of a two-hop chain. A node's *statement* is the one
that the chain crosses to arrive at it.
"""

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from typing import Self

SUBJECT = "subject"
VALUE = "value"


@dataclass(frozen=True, slots=True, order=True)
class Hop:
    """A step across one statement, between two of its roles.

    A role is `SUBJECT`, `VALUE` or the id of a qualifier, so `Hop("P161", "P453", VALUE)` leads
    from a character to the cast member who played it.
    """

    property: str
    source: str = SUBJECT
    target: str = VALUE
    transitive: bool = False  # One or more steps; between subject and value only.

    def reversed(self) -> Self:
        return replace(self, source=self.target, target=self.source)

    def qualifiers(self) -> tuple[str, ...]:
        return tuple(role for role in (self.source, self.target) if role not in (SUBJECT, VALUE))


def backward(property: str) -> Hop:
    """The hop from a statement's value to its subject."""
    return Hop(property, VALUE, SUBJECT)


# From a class to its members, those of its subclasses included.
INSTANCES = backward("P31")

# Wikidata keeps "parent" for when neither "father" nor "mother" fits; a question means all three.
PARENT = "P8810"

Day = tuple[int, int, int]  # Year, month, day. As in RDF, the year 0 is 1 BCE.


@dataclass(frozen=True, slots=True)
class Period:
    """The days from `start` up to, but not including, `end`."""

    start: Day
    end: Day

    @classmethod
    def years(cls, first: int, last: int | None = None) -> Self:
        return cls((first, 1, 1), ((first if last is None else last) + 1, 1, 1))


@dataclass(frozen=True, slots=True)
class EventTime:
    """A time that the KB knows: the date in the item's `property`, or else its own duration."""

    item: str
    property: str | None = None
    is_peer: bool = False  # The time is that of the statement with the item in the node's place.


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number; with `si`, converted to the SI unit that Wikidata normalises to."""

    amount: Decimal
    si: bool = False


class When(StrEnum):
    DURING = "during"
    BEFORE = "before"
    AFTER = "after"
    SINCE = "since"  # During or after.
    UNTIL = "until"  # Before or during.


class Comparison(StrEnum):
    GREATER = ">"
    LESS = "<"
    AT_LEAST = ">="
    AT_MOST = "<="


class Form(StrEnum):
    """What is asked about the answer node."""

    LIST = "list"
    COUNT = "count"
    YES_NO = "yes_no"


class Tense(StrEnum):
    """Which statements the chain's last hop may cross."""

    BEST = "best"  # Wikidata's best rank.
    NOW = "now"  # Best rank, and not ended.
    EVER = "ever"  # All that are not deprecated.


@dataclass(frozen=True, slots=True)
class EntityConstraint:
    """`hop` leads from `item` to the node or, if `negated`, does not."""

    item: str
    hop: Hop
    node: int = 0
    negated: bool = False


@dataclass(frozen=True, slots=True)
class RoleConstraint:
    """An entity constraint on the node's statement: `item` fills a third role of it."""

    item: str
    role: str
    node: int = 0


@dataclass(frozen=True, slots=True)
class TypeConstraint:
    """The node is an instance of the class `item`, or of a subclass."""

    item: str
    node: int = 0


@dataclass(frozen=True, slots=True)
class TemporalConstraint:
    """The node's date `property`, or without one the time of its statement, is `when` `time`."""

    when: When
    time: Period | EventTime
    property: str | None = None
    node: int = 0


@dataclass(frozen=True, slots=True)
class CompareConstraint:
    """The node's `property` against a number, or against the same property of another item."""

    property: str
    comparison: Comparison
    other: Quantity | str
    node: int = 0


@dataclass(frozen=True, slots=True)
class OrderConstraint:
    """Sort by the node's `property`, or without one by the time of its statement, and cut."""

    property: str | None
    descending: bool
    node: int = 0
    offset: int = 0
    limit: int = 1
    counts: bool = False  # By how many values the property has.


@dataclass(frozen=True, slots=True)
class NumberConstraint:
    """The node's statement bears this series ordinal."""

    number: int
    node: int = 0


@dataclass(frozen=True, slots=True)
class AlternativeConstraint:
    """The chain may start from `item` as well as from the topic: "films by A or B"."""

    item: str


@dataclass(frozen=True, slots=True)
class ChoiceConstraint:
    """The answer is one of `items`: the options of "A or B?", or the subject of a yes/no."""

    items: tuple[str, ...]


Constraint = (
    EntityConstraint
    | RoleConstraint
    | TypeConstraint
    | TemporalConstraint
    | CompareConstraint
    | OrderConstraint
    | NumberConstraint
    | AlternativeConstraint
    | ChoiceConstraint
)


@dataclass(frozen=True, slots=True)
class QueryGraph:
    """One reading. Without a topic there is no chain, and a choice supplies the candidates."""

    topic: str | None
    chain: tuple[Hop, ...]
    constraints: tuple[Constraint, ...] = ()
    form: Form = Form.LIST
    tense: Tense = Tense.BEST

    def constrained(self, constraint: Constraint) -> "QueryGraph":
        constraints = (*self.constraints, constraint)
        return QueryGraph(self.topic, self.chain, constraints, self.form, self.tense)

    def hop_to(self, node: int) -> Hop:
        """The chain's hop that arrives at `node`."""
        return self.chain[-1 - node]

    def items(self) -> tuple[str, ...]:
        """Every item that the graph names, the topic first."""
        found = [self.topic] if self.topic else []
        for constraint in self.constraints:
            match constraint:
                case (
                    EntityConstraint(item=item)
                    | RoleConstraint(item=item)
                    | TypeConstraint(item=item)
                    | AlternativeConstraint(item=item)
                    | TemporalConstraint(time=EventTime(item=item))
                    | CompareConstraint(other=str(item))
                ):
                    found.append(item)
                case ChoiceConstraint(items=items):
                    found.extend(items)
        return tuple(dict.fromkeys(found))
