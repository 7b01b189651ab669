"""Reads the sample's tables into entities. docs/sample.md describes their notation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

# Columns that say something about the entity itself. Any other column names a property.
ATTRIBUTES = {"description", "sitelinks", "label language", "datatype", "inverse"}

_QUALIFIER = re.compile(r"\[(.+?):(.*?)\]")


class Statement(NamedTuple):
    """Properties and items go by their names; other values are still text."""

    property: str
    value: str
    qualifiers: tuple[tuple[str, str], ...] = ()
    preferred: bool = False


@dataclass(slots=True)
class Entity:
    id: str
    label: str
    aliases: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    statements: list[Statement] = field(default_factory=list)


class Entities(NamedTuple):
    """By name. Kept apart because "country" and "continent" each name one of both."""

    items: dict[str, Entity]
    properties: dict[str, Entity]


class _Row(NamedTuple):
    cells: dict[str, str]
    templates: list[tuple[str, str]]


def packaged_tables() -> list[str]:
    """The text of each file in data/, in a fixed order so that statements keep their IRIs."""
    paths = sorted(files(__package__).joinpath("data").iterdir(), key=lambda path: path.name)
    return [path.read_text(encoding="utf-8") for path in paths if path.name.endswith(".txt")]


def read_entities(texts: Iterable[str]) -> Entities:
    """The entities that the tables in `texts` define. A table may use names from any other."""
    entities = Entities({}, {})
    rows = [row for text in texts for table in text.split("\n\n") for row in _rows(table)]
    subjects = [_define(row, entities) if "id" in row.cells else None for row in rows]
    for row, subject in zip(rows, subjects, strict=True):
        _fill(subject or entities.items[row.cells["name"]], row, entities)
    _add_inverses(entities)
    return entities


def _rows(table: str) -> Iterator[_Row]:
    header: list[str] = []
    templates: list[tuple[str, str]] = []
    for line in table.splitlines():
        if line.startswith("#"):
            continue
        if line.startswith("@"):
            column, template = line[1:].split("=")
            templates.append((column.strip(), template.strip()))
            continue
        cells = [cell.strip() for cell in line.split("|")]
        if header:
            cells += [""] * (len(header) - len(cells))
            yield _Row(dict(zip(header, cells, strict=True)), templates)
        else:
            header = cells


def _define(row: _Row, entities: Entities) -> Entity:
    id, name = row.cells["id"], row.cells["name"]
    named = entities.properties if id.startswith("P") else entities.items
    if name in named:
        raise ValueError(f"{name!r} names both {named[name].id} and {id}")
    named[name] = Entity(id, label=name.partition(" (")[0])
    return named[name]


def _fill(subject: Entity, row: _Row, entities: Entities) -> None:
    filled = [(column, template.format_map(row.cells)) for column, template in row.templates]
    for column, cell in (*row.cells.items(), *filled):
        if not cell or column in ("id", "name") or column.startswith("_"):
            continue
        if column in ATTRIBUTES:
            subject.attributes.setdefault(column, cell)  # A row's own cell beats the template.
        elif column == "aliases":
            subject.aliases.extend(alias.strip() for alias in cell.split(";"))
        else:
            other, _, property = column.rpartition(": ")
            owner = entities.items[other] if other else subject
            owner.statements.extend(_statement(property, text) for text in cell.split(";"))


def _statement(property: str, text: str) -> Statement:
    value, bracket, _ = text.partition("[")
    if not bracket:
        return Statement(property, value.strip())
    qualifiers = {name: cell.strip() for name, cell in _QUALIFIER.findall(text) if cell.strip()}
    preferred = qualifiers.pop("rank", "") == "preferred"
    return Statement(property, value.strip(), tuple(qualifiers.items()), preferred)


def _add_inverses(entities: Entities) -> None:
    inverses = {
        name: property.attributes["inverse"]
        for name, property in entities.properties.items()
        if "inverse" in property.attributes
    }
    mirrored = [
        (statement.value, statement._replace(property=inverses[statement.property], value=name))
        for name, item in entities.items.items()
        for statement in item.statements
        if statement.property in inverses
    ]
    for name, statement in mirrored:
        entities.items[name].statements.append(statement)
