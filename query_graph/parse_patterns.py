"""The first step of parsing: SPARQL text to one flat list of triples, tests and bindings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from rdflib import RDF, XSD, BNode, Literal, URIRef, Variable
from rdflib.paths import AlternativePath, InvPath, MulPath, SequencePath
from rdflib.plugins.sparql import prepareQuery

from query_graph import terms
from query_graph.graph import PARENT, Form

_PREFIXES = {**terms.PREFIXES, "rdf": str(RDF)}
_PREFIX_OF = {namespace: prefix for prefix, namespace in _PREFIXES.items()}
_ID = re.compile(r"(?<=[:/])[PQ]\d+\b")
_LABEL_SERVICE = re.compile(r"SERVICE\s+wikibase:label\s*\{[^{}]*\}\s*\.?", re.IGNORECASE)
_FATHER_OR_MOTHER = {("wdt", "P22"), ("wdt", "P25")}
_CASTS = {XSD.integer, XSD.decimal, XSD.double, XSD.dateTime}


class UnsupportedQuery(ValueError):
    """The text is not SPARQL, or asks something that no query graph can. Says which."""


class YearOf(NamedTuple):
    variable: str


# A variable ("?x"), an entity ("Q30"), a prefixed name ("wikibase:BestRank") or quoted text.
Node = str
Operand = Node | YearOf | Decimal | date


class Triple(NamedTuple):
    subject: Node
    prefix: str
    name: str
    object: Node
    transitive: bool = False


class Test(NamedTuple):
    left: Operand
    operator: str
    right: Operand


@dataclass(slots=True)
class Pattern:
    form: Form = Form.LIST
    selected: list[Node] = field(default_factory=list)
    triples: list[Triple] = field(default_factory=list)
    absent: list[list[Triple]] = field(default_factory=list)  # Groups that must not match.
    tests: list[Test] = field(default_factory=list)
    values: dict[Node, list[Node]] = field(default_factory=dict)
    optional: set[Node] = field(default_factory=set)  # Variables that may stay unbound.
    order: Node | None = None
    descending: bool = False
    offset: int = 0
    limit: int | None = None
    ids: list[str] = field(default_factory=list)  # In the order that the text names them.


def is_variable(node: object) -> bool:
    return isinstance(node, str) and node.startswith("?")


def is_item(node: object) -> bool:
    return isinstance(node, str) and node.startswith("Q")


def read_pattern(text: str) -> Pattern:
    """Flatten a query. Of alternatives (`|`, `||`, UNION), only the first is kept."""
    text = _LABEL_SERVICE.sub("", text)
    # rdflib takes milliseconds for a query, and most queries differ only in their ids.
    placeholders = {id_: f"{id_[0]}{n}" for n, id_ in enumerate(dict.fromkeys(_ID.findall(text)))}
    algebra = _algebra(_ID.sub(lambda found: placeholders[found[0]], text))
    return _Reader({placeholder: id_ for id_, placeholder in placeholders.items()}).read(algebra)


@lru_cache(maxsize=1024)
def _algebra(text: str) -> Any:
    try:
        return prepareQuery(text, initNs=_PREFIXES).algebra
    except Exception as error:  # rdflib raises a bare Exception for an unknown prefix.
        raise UnsupportedQuery(f"not valid SPARQL: {error}") from error


class _Reader:
    def __init__(self, ids: dict[str, str]) -> None:
        self._ids = ids
        self._pattern = Pattern(ids=list(ids.values()))
        self._definitions: dict[Variable, Any] = {}
        self._filters: list[Any] = []
        self._order: Any = None
        self._fresh = (f"?/{n}" for n in count())

    def read(self, algebra: Any) -> Pattern:
        pattern = self._pattern
        if algebra.name not in ("SelectQuery", "AskQuery"):
            raise UnsupportedQuery("neither SELECT nor ASK")
        pattern.triples = self._group(algebra.p)
        while self._filters:
            self._filter(self._filters.pop(0))
        if algebra.name == "AskQuery":
            pattern.form = Form.YES_NO
        else:
            pattern.selected = [self._selected(variable) for variable in algebra.PV]
        if self._order is not None:
            pattern.order = self._variable(self._order)
        return pattern

    def _group(self, part: Any) -> list[Triple]:
        pattern = self._pattern
        match part.name:
            case "BGP":
                return [triple for spo in part.triples for triple in self._triples(*spo)]
            case "Join":
                return self._group(part.p1) + self._group(part.p2)
            case "Union":
                return self._group(part.p1)
            case "Minus":
                pattern.absent.append(self._group(part.p2))
                return self._group(part.p1)
            case "LeftJoin":
                required, optional = self._group(part.p1), self._group(part.p2)
                pattern.optional |= _nodes(optional) - _nodes(required)
                return required + optional
            case "values":
                for row in part.res:
                    for variable, value in row.items():
                        pattern.values.setdefault(variable.n3(), []).append(self._node(value))
                return []
            case "Filter":
                self._filters.append(part.expr)
            case "Extend":
                self._definitions[part.var] = part.expr
            case "AggregateJoin":
                self._definitions |= {aggregate.res: aggregate for aggregate in part.A}
            case "Group" if part.expr:
                raise UnsupportedQuery("GROUP BY")
            case "OrderBy":
                first = part.expr[0]
                self._order, pattern.descending = first.expr, first.order == "DESC"
            case "Slice":
                pattern.offset, pattern.limit = part.start, part.length
            case "Project" | "Distinct" | "Reduced" | "ToMultiSet" | "Group":
                pass
            case other:
                raise UnsupportedQuery(f"a pattern of the kind {other}")
        return self._group(part.p)

    def _triples(self, subject: Any, path: Any, object_: Any) -> Iterator[Triple]:
        return self._steps(self._node(subject), path, self._node(object_))

    def _steps(self, start: Node, path: Any, end: Node) -> Iterator[Triple]:
        match path:
            case URIRef():
                yield Triple(start, *self._split(path), end)
            case Variable():
                yield Triple(start, "?", path.n3(), end)
            case AlternativePath() if self._is_parent(path):
                yield Triple(start, "wdt", PARENT, end)
            case AlternativePath():
                yield from self._steps(start, path.args[0], end)
            case InvPath():
                yield from self._steps(end, path.arg, start)
            case MulPath():
                repeated, *more = self._steps(start, path.path, end)
                if more:
                    raise UnsupportedQuery("a repeated sequence of properties")
                yield repeated._replace(transitive=path.mod != "?")
            case SequencePath():
                *steps, last = path.args
                # "Born in Vienna" as P19/P131* only widens P19, as P279* widens P31.
                if not (is_item(end) and isinstance(last, MulPath) and last.zero):
                    steps.append(last)
                nodes = [start, *(next(self._fresh) for _ in steps[1:]), end]
                for source, step, target in zip(nodes, steps, nodes[1:], strict=False):
                    yield from self._steps(source, step, target)
            case _:
                raise UnsupportedQuery("a negated property set")

    def _is_parent(self, path: AlternativePath) -> bool:
        return {
            self._split(arg) for arg in path.args if isinstance(arg, URIRef)
        } >= _FATHER_OR_MOTHER

    def _split(self, iri: URIRef) -> tuple[str, str]:
        name = re.split("[/#]", iri)[-1]
        prefix = _PREFIX_OF.get(iri.removesuffix(name))
        if prefix is None:
            raise UnsupportedQuery("an IRI outside Wikidata")
        return prefix, self._ids.get(name, name)

    def _node(self, term: Any) -> Node:
        match term:
            case URIRef():
                prefix, name = self._split(term)
                if prefix == "wd" and not terms.ID.fullmatch(name):
                    raise UnsupportedQuery(f"not an entity: {name}")
                return name if prefix == "wd" else f"{prefix}:{name}"
            case Variable():
                return term.n3()
            case BNode():
                return f"?_{term}"
        return f'"{term}"'

    def _resolved(self, expression: Any) -> Any:
        """The expression that BIND or AS gave to a variable, or else the variable."""
        seen: set[Variable] = set()
        while isinstance(expression, Variable) and expression in self._definitions.keys() - seen:
            seen.add(expression)
            expression = self._definitions[expression]
        return expression

    def _selected(self, variable: Variable) -> Node:
        expression = self._resolved(variable)
        if getattr(expression, "name", None) != "Aggregate_Count":
            return self._variable(variable)
        self._pattern.form = Form.COUNT
        counted = expression.vars
        return counted.n3() if isinstance(counted, Variable) else "*"

    def _variable(self, expression: Any) -> Node:
        match self._operand(expression):
            case YearOf(variable) | str(variable) if is_variable(variable):
                return variable
        raise UnsupportedQuery("a constant is selected or sorted")

    def _operand(self, expression: Any) -> Operand:
        expression = self._resolved(expression)
        if isinstance(expression, Literal):
            match expression.toPython():
                case date(year=year, month=month, day=day):
                    return date(year, month, day)
                case int() | float() | Decimal() as number if not isinstance(number, bool):
                    return Decimal(str(number))
        if isinstance(expression, str):
            return self._node(expression)
        match expression.name:
            case "Builtin_YEAR":
                return YearOf(self._variable(expression.arg))
            case "Builtin_STR":
                return self._operand(expression.arg)
            case "Function" if expression.iri in _CASTS:
                return self._operand(expression.expr[0])
            case "UnaryMinus" if isinstance(size := self._operand(expression.expr), Decimal):
                return -size
        raise UnsupportedQuery(f"a computed value ({expression.name})")

    def _filter(self, test: Any) -> None:
        pattern = self._pattern
        match getattr(test, "name", None):
            case "ConditionalAndExpression":
                self._filters += [test.expr, *test.other]
            case "ConditionalOrExpression":
                # In `!BOUND(?end) || ?end > t` the second test is the one with a meaning.
                options = [test.expr, *test.other]
                self._filter(min(options, key=lambda option: _unbound(option) is not None))
            case "Builtin_NOTEXISTS":
                pattern.absent.append(self._group(test.graph))
            case "Builtin_EXISTS":
                pattern.triples += self._group(test.graph)
            case "UnaryNot" if variable := _unbound(test):
                pattern.absent.append([t for t in pattern.triples if t.object == variable])
                pattern.triples = [t for t in pattern.triples if t.object != variable]
            case "Builtin_LANGMATCHES" | "Builtin_isLITERAL":
                pass
            case "UnaryNot" if _is_unknown_value(test.expr):
                pass
            case "RelationalExpression" if getattr(test.expr, "name", None) == "Builtin_LANG":
                pass
            case "RelationalExpression":
                self._relation(self._operand(test.expr), test.op, test.other)
            case "Builtin_CONTAINS" if _is_year_search(test):
                year = YearOf(self._variable(test.arg1))
                pattern.tests.append(Test(year, "=", Decimal(test.arg2)))
            case other:
                raise UnsupportedQuery(f"a filter of the kind {other}")

    def _relation(self, left: Operand, operator: str, other: Any) -> None:
        rights = [self._operand(e) for e in (other if isinstance(other, list) else [other])]
        if operator in ("=", "IN") and isinstance(left, str) and all(map(is_item, rights)):
            self._pattern.values[left] = [str(right) for right in rights]
        else:
            operator = "!=" if operator == "NOT IN" else operator
            self._pattern.tests += [Test(left, operator, right) for right in rights]


def _nodes(triples: list[Triple]) -> set[Node]:
    return {node for triple in triples for node in (triple.subject, triple.object)}


def _unbound(test: Any) -> Node | None:
    """The variable of `!BOUND(?x)`."""
    negated = test.expr if getattr(test, "name", None) == "UnaryNot" else None
    if negated is None or getattr(negated, "name", None) != "Builtin_BOUND":
        return None
    return str(negated.arg.n3())


def _is_unknown_value(test: Any) -> bool:
    name = getattr(test, "name", None)
    return name == "Builtin_isBLANK" or (name == "Builtin_STRSTARTS" and "/genid/" in test.arg2)


def _is_year_search(test: Any) -> bool:
    """Whether CONTAINS looks for a year in a date, as in `CONTAINS(STR(?born), "1950")`."""
    digits = {"Builtin_YEAR": r"\d{3,4}", "Builtin_STR": r"\d{4}"}.get(
        getattr(test.arg1, "name", "")
    )
    return bool(digits and isinstance(test.arg2, Literal) and re.fullmatch(digits, test.arg2))
