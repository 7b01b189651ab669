"""The phrasebook: how English speaks of kinds, relations and statements.

In every template, `(a|b|)` offers alternatives, `{slot}` is filled by the grammar, and
`[mark words]` says what those words add to the graph (see `Writer.marked`).
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from query_graph.graph import SUBJECT, VALUE, Hop

_DATA = Path(__file__).with_name("data")


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    name: str
    item: str
    via: str = "P31"
    nouns: Sequence[str] = ()
    means: str = ""  # The class that the nouns stand for, if wider than `item`.
    feminine: str = ""
    groups: Sequence[str] = ()
    article: bool = False


@dataclass(frozen=True, eq=False)
class Relation:
    """What leads from an x to a y: another item, a text, a date or a quantity."""

    name: str
    path: str  # Properties in order; "P131+" is transitive.
    of: Sequence[str] = ()  # The kinds of x, and below of y. Empty allows any.
    to: Sequence[str] = ()
    weight: float = 1
    nouns: Sequence[str] = ()  # "the director of x"; a noun may end in its own preposition.
    answers: Sequence[str] = ()  # Nouns for y that only restate the relation: "which city".
    subjects: Sequence[str] = ()  # Likewise for x: "which teams" play in a league.
    says: Sequence[str] = ()  # x "was directed by" y.
    said: Sequence[str] = ()  # y "directed" x.
    ask: Sequence[str] = ()  # Whole questions that name x, and below that name y.
    back: Sequence[str] = ()
    whether: Sequence[str] = ()  # Whole questions whether x has any y.
    described: Sequence[str] = ()  # Whole noun phrases for y.
    prefix: str = ""  # y may stand before a noun by its "name" or its "demonym".
    many: bool = False  # An x often has several y.
    symmetric: bool = False
    contains: bool = False  # y is a place that x lies in.
    impersonal: bool = False  # What `said` is a "what", not a "who".
    # Dates and quantities only.
    counted: Sequence[str] = ()
    highest: Sequence[str] = ()
    lowest: Sequence[str] = ()
    higher: Sequence[str] = ()
    lower: Sequence[str] = ()
    positive: Sequence[str] = ()  # "over 2 metres tall".
    size: bool = False  # One can be "the largest by" it.
    typical: Sequence[float] = ()
    units: Mapping[str, float] = field(default_factory=dict)

    @property
    def is_common(self) -> bool:
        """Whether people ask about it enough to combine it with other relations."""
        return self.weight > 1

    @cached_property
    def chain(self) -> tuple[Hop, ...]:
        return tuple(Hop(p.rstrip("+"), transitive=p.endswith("+")) for p in self.path.split())


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """Questions about one statement and its qualifiers."""

    property: str
    ask: Sequence[str]
    described: Sequence[str] = ()
    source: str = SUBJECT
    target: str = VALUE
    weight: float = 1
    office: bool = False
    title: str = ""
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Phrasebook:
    kinds: Mapping[str, Kind]
    relations: Sequence[Relation]
    dates: Sequence[Relation]
    quantities: Sequence[Relation]
    statements: Sequence[Statement]
    declines: Sequence[str]
    frames: Mapping[str, Sequence[str]]
    verbs: Mapping[str, Sequence[str]]  # From a finite form to the base, third person and past.
    patterns: Mapping[str, re.Pattern[str]]

    @property
    def all_relations(self) -> list[Relation]:
        return [*self.relations, *self.dates, *self.quantities]

    def kinds_named(self, names: Sequence[str]) -> list[Kind]:
        return [k for k in self.kinds.values() if not {k.name, *k.groups}.isdisjoint(names)]


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _relations(pattern: str) -> list[Relation]:
    paths = sorted(_DATA.glob(pattern))
    return [Relation(name, **entry) for path in paths for name, entry in _read(path).items()]


def _statements() -> list[Statement]:
    entries = _read(_DATA / "statements.toml")
    for name, entry in entries.items():
        if like := entry.pop("like", None):
            entries[name] = entries[like] | entry
    return [Statement(**entry) for entry in entries.values()]


@cache
def load_phrasebook() -> Phrasebook:
    english = _read(_DATA / "english.toml")
    verbs = [forms.split() for forms in english["verbs"]]
    return Phrasebook(
        kinds={name: Kind(name, **entry) for name, entry in _read(_DATA / "kinds.toml").items()},
        relations=_relations("relations/*.toml"),
        dates=_relations("dates.toml"),
        quantities=_relations("quantities/*.toml"),
        statements=_statements(),
        declines=[text for texts in _read(_DATA / "declines.toml").values() for text in texts],
        frames=english["frames"],
        verbs={form: forms for forms in verbs for form in forms[1:]},
        patterns={name: re.compile(pattern) for name, pattern in english["patterns"].items()},
    )
