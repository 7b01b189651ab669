"""Writes entities in Wikidata's RDF model, as its query service holds it."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from kbqa.wikidata.sample.tables import Entities, Entity
from query_graph.terms import ENTITY, PREFIXES

WIKIDATA = "http://www.wikidata.org/"

TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
LABEL = NamedNode(PREFIXES["rdfs"] + "label")
ALIAS = NamedNode(PREFIXES["skos"] + "altLabel")
DESCRIPTION = NamedNode(PREFIXES["schema"] + "description")
GREGORIAN = NamedNode(ENTITY + "Q1985727")
YEAR_PRECISION = 9  # A month is 10, a day 11.

# A property's predicates, by the name of the link that leads from its entity to each.
PREDICATES = {
    "directClaim": "prop/direct/",
    "claim": "prop/",
    "statementProperty": "prop/statement/",
    "statementValue": "prop/statement/value/",
    "statementValueNormalized": "prop/statement/value-normalized/",
    "qualifier": "prop/qualifier/",
    "qualifierValue": "prop/qualifier/value/",
    "qualifierValueNormalized": "prop/qualifier/value-normalized/",
}
STATEMENT_LINKS = ("statementProperty", "statementValue", "statementValueNormalized")
QUALIFIER_LINKS = ("qualifier", "qualifierValue", "qualifierValueNormalized")

# The plain term, then the value node and the normalised node where the value has them.
Forms = tuple[NamedNode | Literal, ...]


class _Property(NamedTuple):
    datatype: str
    predicates: dict[str, NamedNode]


def quads(entities: Entities) -> Iterator[Quad]:
    """Every entity's terms and statements, and the value nodes that they share."""
    writer = _Writer(entities)
    for name, property in entities.properties.items():
        yield from _terms(property)
        yield from writer.definition(property, name)
    for item in entities.items.values():
        yield from _terms(item)
        yield from writer.statements(item)
    for node, fields in writer.value_nodes.items():
        yield from (Quad(node, predicate, value) for predicate, value in fields.items())


@cache
def _wikibase(name: str) -> NamedNode:
    return NamedNode(PREFIXES["wikibase"] + name)


def _typed(text: str, datatype: str) -> Literal:
    return Literal(text, datatype=NamedNode(PREFIXES["xsd"] + datatype))


def _terms(entity: Entity) -> Iterator[Quad]:
    node = NamedNode(ENTITY + entity.id)
    language = entity.attributes.get("label language", "en")
    yield Quad(node, LABEL, Literal(entity.label, language=language))
    yield Quad(node, DESCRIPTION, Literal(entity.attributes["description"], language="en"))
    for alias in dict.fromkeys(entity.aliases):
        yield Quad(node, ALIAS, Literal(alias, language="en"))
    if sitelinks := entity.attributes.get("sitelinks"):
        yield Quad(node, _wikibase("sitelinks"), _typed(sitelinks, "integer"))


class _Writer:
    """Resolves names, and collects each distinct time and quantity as one value node."""

    def __init__(self, entities: Entities) -> None:
        self.value_nodes: dict[NamedNode, dict[NamedNode, NamedNode | Literal]] = {}
        self._items = entities.items
        self._nodes = {name: NamedNode(ENTITY + item.id) for name, item in entities.items.items()}
        self._properties = {
            name: _Property(
                entity.attributes["datatype"],
                {link: NamedNode(WIKIDATA + path + entity.id) for link, path in PREDICATES.items()},
            )
            for name, entity in entities.properties.items()
        }
        self._forms = cache(self._parse)

    def definition(self, entity: Entity, name: str) -> Iterator[Quad]:
        node, property = NamedNode(ENTITY + entity.id), self._properties[name]
        yield Quad(node, TYPE, _wikibase("Property"))
        yield Quad(node, _wikibase("propertyType"), _wikibase(property.datatype))
        for link, predicate in property.predicates.items():
            yield Quad(node, _wikibase(link), predicate)

    def statements(self, item: Entity) -> Iterator[Quad]:
        subject = NamedNode(ENTITY + item.id)
        outranked = {statement.property for statement in item.statements if statement.preferred}
        for number, (name, value, qualifiers, preferred) in enumerate(item.statements, 1):
            node = NamedNode(f"{ENTITY}statement/{item.id}-{number}")
            datatype, predicates = self._properties[name]
            yield Quad(subject, predicates["claim"], node)
            rank = _wikibase("PreferredRank" if preferred else "NormalRank")
            yield Quad(node, _wikibase("rank"), rank)
            if preferred or name not in outranked:
                yield Quad(node, TYPE, _wikibase("BestRank"))
                yield Quad(subject, predicates["directClaim"], self._forms(datatype, value)[0])
            yield from self._snak(node, name, value, STATEMENT_LINKS)
            for qualifier, text in qualifiers:
                yield from self._snak(node, qualifier, text, QUALIFIER_LINKS)

    def _snak(self, node: NamedNode, name: str, text: str, links: tuple[str, ...]) -> list[Quad]:
        datatype, predicates = self._properties[name]
        forms = zip(links, self._forms(datatype, text), strict=False)
        return [Quad(node, predicates[link], form) for link, form in forms]

    def _parse(self, datatype: str, text: str) -> Forms:
        match datatype:
            case "WikibaseItem":
                return (self._nodes[text],)
            case "Time":
                return self._time(text)
            case "Quantity":
                return self._quantity(text)
            case "Monolingualtext":
                return (Literal(text, language="en"),)
            case "String":
                return (Literal(text),)
        raise ValueError(f"unknown datatype {datatype!r}")

    def _time(self, text: str) -> Forms:
        parts = text.split("-")
        plain = _typed("-".join([*parts, "01", "01"][:3]) + "T00:00:00Z", "dateTime")
        node = NamedNode(f"{WIKIDATA}value/time-{text}")
        self.value_nodes[node] = {
            TYPE: _wikibase("TimeValue"),
            _wikibase("timeValue"): plain,
            _wikibase("timePrecision"): _typed(str(YEAR_PRECISION + len(parts) - 1), "integer"),
            _wikibase("timeTimezone"): _typed("0", "integer"),
            _wikibase("timeCalendarModel"): GREGORIAN,
        }
        return plain, node

    def _quantity(self, text: str) -> Forms:
        amount, unit = _amount_and_unit(text)
        plain, node = self._quantity_node(amount, unit)
        for statement in self._items[unit].statements:
            if statement.property == "conversion to SI unit":
                factor, si_unit = _amount_and_unit(statement.value)
                _, normalised = self._quantity_node(amount * factor, si_unit)
                for each in (node, normalised):
                    self.value_nodes[each][_wikibase("quantityNormalized")] = normalised
                return plain, node, normalised
        return plain, node

    def _quantity_node(self, amount: Decimal, unit: str) -> tuple[Literal, NamedNode]:
        digits = f"{amount.normalize():f}"
        plain = _typed(digits, "decimal")
        node = NamedNode(f"{WIKIDATA}value/quantity-{digits}-{self._items[unit].id}")
        self.value_nodes[node] = {
            TYPE: _wikibase("QuantityValue"),
            _wikibase("quantityAmount"): plain,
            _wikibase("quantityUnit"): self._nodes[unit],
        }
        return plain, node


def _amount_and_unit(text: str) -> tuple[Decimal, str]:
    """A bare number has the unit that Wikidata calls "1"."""
    amount, _, unit = text.partition(" ")
    return Decimal(amount), unit or "1"
