"""The graph patterns of a query graph: what stands between a query's braces."""

import re
from collections.abc import Generator, Iterator
from itertools import count

from query_graph import terms, triples
from query_graph.graph import (
    INSTANCES,
    PARENT,
    SUBJECT,
    VALUE,
    AlternativeConstraint,
    ChoiceConstraint,
    CompareConstraint,
    Constraint,
    EntityConstraint,
    EventTime,
    Hop,
    NumberConstraint,
    OrderConstraint,
    Period,
    Quantity,
    QueryGraph,
    RoleConstraint,
    TemporalConstraint,
    Tense,
    TypeConstraint,
    When,
)
from query_graph.schema import Datatype, Schema, target_datatype

ANSWER = "?x"
NODES = (ANSWER, "?m", "?l")
TOPIC = "?topic"  # Bound only where the topic has alternatives.
KEY = "?key"
_START, _END, _POINT = "P580", "P582", "P585"
_DISSOLVED = "P576"
COUNTRY = "Q6256"
_PERSON = "wd:Q215627"
_OFFICE = "P39"
# Properties with a few values that millions of items share: class, sex, place, language, job.
_BROAD = ("P31", "P21", "P17", "P27", "P495", "P364", "P407", "P1412", "P30", "P106")
# Plain counts, which have no units to convert: inhabitants, staff, seats, speakers, students.
_UNITLESS = ("P1082", "P1128", "P1083", "P1098", "P2196")
_BROAD_TRIPLE = re.compile(rf"\?\w+ wdt:({'|'.join(_BROAD)}) wd:")
_INCOMING = re.compile(r"(\?\w+) \S+ wd:\w+ \.")
_ANCHORED = re.compile(r"VALUES |wd:\w+ \S+ \?(x|m|l|s\d|link\d+) ")


def node_of(constraint: Constraint) -> int:
    if isinstance(constraint, ChoiceConstraint | AlternativeConstraint):
        return 0
    return constraint.node


def starts_broadly(graph: QueryGraph) -> bool:
    """Whether the first hop may lead to millions of items."""
    first = graph.chain[0] if graph.chain else None
    if first is None or first.target != SUBJECT:
        return False
    return first.transitive or first.property in _BROAD


def order_of(graph: QueryGraph, node: int) -> OrderConstraint | None:
    orders = (c for c in graph.constraints if isinstance(c, OrderConstraint) and c.node == node)
    return next(orders, None)


def is_on_statement(constraint: Constraint) -> bool:
    match constraint:
        case RoleConstraint() | NumberConstraint():
            return True
        case TemporalConstraint(property=None) | OrderConstraint(property=None):
            return True
    return False


def block(head: str, lines: list[str], tail: str = "") -> list[str]:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in lines), f"}} {tail}".rstrip()]


def sorted_select(
    columns: str, lines: list[str], order: OrderConstraint, keyed: bool = False
) -> list[str]:
    """The rows that `order` keeps, if `keyed` with their key as `?place`. Ties fall by id."""
    cut = f"LIMIT {order.limit}" + (f" OFFSET {order.offset}" if order.offset else "")
    if order.property is None:  # Statements count one by one: a second term is a second place.
        grouping, key = "", KEY
    elif order.counts:
        grouping, key = f"GROUP BY {columns} ", f"COUNT(DISTINCT {KEY})"
    else:
        grouping, key = f"GROUP BY {columns} ", f"{'MAX' if order.descending else 'MIN'}({KEY})"
    direction = "DESC" if order.descending else "ASC"
    tail = f"{grouping}ORDER BY {direction}({key}) {columns.split()[0]} {cut}"
    place = f" ({key} AS ?place)" if keyed else ""
    return block(f"SELECT {columns}{place} WHERE", lines, tail)


class Patterns:
    """Writes one graph's patterns. The answer is `ANSWER`, and its sort key, if any, `KEY`.

    With `sample`, they read only so many of a named item's incoming edges, and may miss answers.
    """

    def __init__(self, graph: QueryGraph, schema: Schema, sample: int | None = None) -> None:
        self._graph = graph
        self._schema = schema
        self._sample = sample
        self._numbers = count(1)

    def lines(self) -> list[str]:
        topics = self._topics()
        lines = [f"VALUES {TOPIC} {{ {' '.join(topics)} }}"] if topics[1:] else []
        for node in range(len(self._graph.chain) - 1, 0, -1):
            lines += self._node(node)
            if order := order_of(self._graph, node):  # Cut first: the runner-up must not stand in.
                lines = block("", sorted_select(NODES[node], lines, order))
        return lines + self._node(0)

    def value_details(self) -> list[str]:
        """Binds a literal answer's `?precision` or `?unit`, where the KB has value nodes."""
        if not self._graph.chain:
            return []
        hop = self._graph.hop_to(0)
        match target_datatype(self._schema, hop):
            case Datatype.TIME:
                value, detail = "timeValue", "timePrecision ?precision"
            case Datatype.QUANTITY:
                value, detail = "quantityAmount", "quantityUnit ?unit"
            case _:
                return []
        link = terms.name("psv", hop.property) if hop.target == VALUE else f"pqv:{hop.target}"
        found = f"?s0 {link} ?v . ?v wikibase:{detail} ; wikibase:{value} ?w ."
        if not self._needs_statement(0):
            found = triples.on_best_statement(self._source(0), hop.property, "?s0", found)
        return [f"OPTIONAL {{ {found} FILTER(?w = {ANSWER}) }}"]

    def _fresh(self, stem: str) -> str:
        return f"?{stem}{next(self._numbers)}"

    def _constraints(self, node: int) -> list[Constraint]:
        return [c for c in self._graph.constraints if node_of(c) == node]

    def _source(self, node: int) -> str:
        if node + 1 < len(self._graph.chain):
            return NODES[node + 1]
        first, *others = self._topics()
        return TOPIC if others else first

    def _topics(self) -> list[str]:
        others = (c.item for c in self._graph.constraints if isinstance(c, AlternativeConstraint))
        return [terms.item(item) for item in (self._graph.topic, *others) if item]

    def _needs_statement(self, node: int) -> bool:
        hop = self._graph.hop_to(node)
        if hop.qualifiers() or any(map(is_on_statement, self._constraints(node))):
            return True
        is_path = hop == INSTANCES or hop.transitive or hop.property == PARENT
        return node == 0 and self._graph.tense != Tense.BEST and not is_path

    def _node(self, node: int) -> list[str]:
        lines = list(self._chain_hop(node)) if self._graph.chain else []
        for constraint in self._constraints(node):
            lines += self._constraint(constraint, node)
        lines.sort(key=_phase)
        return list(self._sampled(lines, node)) if self._sample else lines

    def _sampled(self, lines: list[str], node: int) -> Iterator[str]:
        """Starts from the narrowest of the edges into named items, and only checks the others."""
        is_reached = node + 1 < len(self._graph.chain) and self._graph.chain[0] != INSTANCES
        has_start = is_reached or any(map(_ANCHORED.match, lines))
        for line in lines:
            edge = _INCOMING.fullmatch(line)
            if not edge or edge[1] not in (NODES[node], f"?s{node}"):
                yield line
            elif has_start:
                yield f"FILTER EXISTS {{ {line} }}"
            else:
                has_start = True
                yield f"{{ SELECT {edge[1]} WHERE {{ {line} }} LIMIT {self._sample} }}"

    def _is_a(self, node: int, cls: str) -> Iterator[str]:
        """Walks up from each candidate if they are few, and else down from the class."""
        variable, constraints = NODES[node], self._constraints(node)
        hops = [c.hop for c in constraints if isinstance(c, EntityConstraint) and not c.negated]
        hops = [hop for hop in (self._graph.hop_to(node), *hops) if hop != INSTANCES]
        are_few = any(isinstance(c, ChoiceConstraint) for c in constraints) or any(
            hop.target != SUBJECT or hop.property not in _BROAD for hop in hops
        )
        direct = f"{variable} wdt:P31 {cls} ."
        # People are never given a subclass of human; those of country hold realms and vassals.
        if cls == "wd:Q5" or (cls == terms.item(COUNTRY) and not are_few):
            yield direct
        elif are_few:
            inherited = f"{variable} wdt:P31/wdt:P279+ {cls} ."
            # Without the COALESCE, Virtuoso keeps only one of the candidates that share a class.
            yield f"FILTER(EXISTS {{ {direct} }} || COALESCE(EXISTS {{ {inherited} }}))"
        else:
            subclass = self._fresh("class")
            below = f"{subclass} wdt:P279* {cls} ."
            if cls != _PERSON:  # Asked for organisms or animals, no one means millions of people.
                below += f" FILTER({subclass} != wd:Q5)"
            # The subquery stops Oxigraph from walking the path for each row. Its LIMIT, which no
            # class reaches, stops Virtuoso from doing so and losing rows.
            yield f"{{ SELECT {subclass} WHERE {{ {below} }} LIMIT 100000000 }}"
            yield f"{variable} wdt:P31 {subclass} ."
        if not are_few and self._is_about_today(node, cls):
            yield f"FILTER NOT EXISTS {{ {variable} wdt:{_DISSOLVED} {self._fresh('gone')} . }}"

    def _is_about_today(self, node: int, cls: str) -> bool:
        """The largest country is not the Soviet Union, nor the tallest tower a demolished one."""
        constraints = self._constraints(node)
        if self._graph.tense == Tense.EVER or any(
            isinstance(c, TemporalConstraint) for c in constraints
        ):
            return False
        keys = (
            c.property for c in constraints if isinstance(c, OrderConstraint | CompareConstraint)
        )
        return cls == terms.item(COUNTRY) or any(
            key and self._schema.datatype(key) == Datatype.QUANTITY for key in keys
        )

    def _chain_hop(self, node: int) -> Iterator[str]:
        hop, source = self._graph.hop_to(node), self._source(node)
        if hop == Hop(_OFFICE, VALUE, SUBJECT):  # Fiction has presidents too.
            is_a = f"EXISTS {{ {NODES[node]} wdt:P31 %s . }}"
            yield f"FILTER({is_a % 'wd:Q5'} || NOT {is_a % self._fresh('kind')})"
        if hop == INSTANCES:
            yield from self._is_a(node, source)
        elif not self._needs_statement(node):
            yield triples.direct(source, hop, NODES[node])
        else:
            statement = f"?s{node}"
            yield from triples.crossing(source, hop, NODES[node], statement)
            if node == 0 and self._graph.tense == Tense.NOW:
                yield triples.best_rank(statement)
                # An unknown end is an end too; one in the future is not.
                ended = "FILTER(!isLiteral(?ended) || ?ended < NOW())"
                yield f"FILTER NOT EXISTS {{ {statement} pq:{_END} ?ended . {ended} }}"
            else:
                yield triples.not_deprecated(statement)

    def _constraint(self, constraint: Constraint, node: int) -> Iterator[str]:
        variable = NODES[node]
        match constraint:
            case ChoiceConstraint(items):
                yield f"VALUES {variable} {{ {' '.join(map(terms.item, items))} }}"
            case TypeConstraint(item):
                yield from self._is_a(node, terms.item(item))
            case RoleConstraint(item, role):
                yield triples.filling(
                    f"?s{node}", self._graph.hop_to(node).property, role, terms.item(item)
                )
            case EntityConstraint(item, hop, _, negated):
                lines = self._link(terms.item(item), hop, variable)
                yield from [f"FILTER NOT EXISTS {{ {' '.join(lines)} }}"] if negated else lines
            case TemporalConstraint():
                yield from self._temporal(constraint)
            case CompareConstraint(property, comparison, Quantity(amount, si)):
                value = self._fresh("value")
                if si:
                    statement = self._fresh("measure")
                    yield f"{variable} {terms.name('p', property)} {statement} ."
                    yield triples.best_rank(statement)
                    yield f"{statement} psn:{property} {value}n ."
                    yield f"{value}n wikibase:quantityAmount {value} ."
                else:
                    yield triples.direct(variable, Hop(property), value)
                yield f"FILTER({triples.double(value)} {comparison} {terms.number(amount)})"
            case CompareConstraint(property, comparison, str(other)):
                value, bound = self._fresh("value"), self._fresh("value")
                yield from self._measure(variable, property, value)
                yield from self._measure(terms.item(other), property, bound)
                yield f"FILTER({value} {comparison} {bound} && {variable} != {terms.item(other)})"
            case NumberConstraint(number):
                ordinal = self._fresh("ordinal")
                yield f"?s{node} pq:P1545 {ordinal} ."
                yield f'FILTER(STR({ordinal}) = "{number:d}")'
            case OrderConstraint(str(property), counts=True):
                yield triples.direct(variable, Hop(property), KEY)
            case OrderConstraint(str(property)):
                yield from self._measure(variable, property, KEY)
                yield f"FILTER(isLiteral({KEY}))"
            case OrderConstraint():
                if target_datatype(self._schema, self._graph.hop_to(node)) == Datatype.TIME:
                    yield f"BIND({variable} AS {KEY})"
                else:
                    first, _ = yield from self._duration(f"?s{node}", "pq")
                    yield f"BIND({first} AS {KEY})"
                yield f"FILTER(isLiteral({KEY}))"

    def _link(self, source: str, hop: Hop, target: str) -> list[str]:
        if not hop.qualifiers():
            return [triples.direct(source, hop, target)]
        statement = self._fresh("link")
        return [
            *triples.crossing(source, hop, target, statement),
            triples.not_deprecated(statement),
        ]

    def _measure(self, subject: str, property: str, value: str) -> Iterator[str]:
        """A comparable value: in SI units where the KB has converted it."""
        if self._schema.datatype(property) != Datatype.QUANTITY:
            yield triples.direct(subject, Hop(property), value)
            return
        raw, statement, si = self._fresh("raw"), self._fresh("measure"), self._fresh("si")
        yield triples.direct(subject, Hop(property), raw)
        if property in _UNITLESS:
            yield f"BIND({triples.double(raw)} AS {value})"
            return
        # Virtuoso compares wrongly if these nest. Left unbound, the statement would match any.
        yield (
            f"OPTIONAL {{ {subject} p:{property} {statement} . {triples.best_rank(statement)} }} "
            f"BIND(COALESCE({statement}, {subject}) AS {statement}s) "
            f"OPTIONAL {{ {statement}s psn:{property}/wikibase:quantityAmount {si} . }}"
        )
        yield f"BIND({triples.double(f'COALESCE({si}, {raw})')} AS {value})"

    def _duration(self, subject: str, prefix: str) -> Generator[str, None, tuple[str, str]]:
        """Yields the patterns, and returns expressions for the first and the last moment."""
        start, end, point = self._fresh("start"), self._fresh("end"), self._fresh("point")
        for property, variable in ((_START, start), (_END, end), (_POINT, point)):
            yield f"OPTIONAL {{ {subject} {prefix}:{property} {variable} . }}"
        return f"COALESCE({start}, {point}, {end})", f"COALESCE({end}, {point}, NOW())"

    def _moments(self, subject: str, property: str) -> Generator[str, None, tuple[str, str]]:
        moment = self._fresh("date")
        yield triples.direct(subject, Hop(property), moment)
        return moment, moment

    def _temporal(self, constraint: TemporalConstraint) -> Iterator[str]:
        if constraint.property:
            first, last = yield from self._moments(NODES[constraint.node], constraint.property)
        else:
            first, last = yield from self._duration(f"?s{constraint.node}", "pq")
        match constraint.time:
            case Period(start_day, end_day):
                start, end = terms.date(start_day), terms.date(end_day)
            case EventTime(item, str(property)):
                start, end = yield from self._moments(terms.item(item), property)
            case EventTime(item, is_peer=True):
                node, peer = constraint.node, self._fresh("peer")
                hop = self._graph.hop_to(node)
                yield from triples.crossing(self._source(node), hop, terms.item(item), peer)
                yield f"FILTER({NODES[node]} != {terms.item(item)})"
                start, end = yield from self._duration(peer, "pq")
                if constraint.when == When.AFTER:  # A successor starts on the day that it ends.
                    end = start
            case EventTime(item):
                start, end = yield from self._duration(terms.item(item), "wdt")
        # A period's end lies outside it, an event's inside.
        below, above = ("<", ">=") if isinstance(constraint.time, Period) else ("<=", ">")
        test = {
            When.DURING: f"{first} {below} {end} && {last} >= {start}",
            When.BEFORE: f"{first} < {start}",
            When.AFTER: f"{first} {above} {end}",
            When.SINCE: f"{last} >= {start} && isLiteral({first})",
            When.UNTIL: f"{first} {below} {end}",
        }[constraint.when]
        yield f"FILTER({test})"


def _phase(line: str) -> int:
    """The order of a group's lines: the narrowest first, for engines that take them as written."""
    if broad := _BROAD_TRIPLE.match(line):
        return 2 if broad[1] in ("P31", "P21") else 1
    return {"VALUES": -1, "OPTIONAL": 3, "BIND": 4, "FILTER": 5}.get(re.split("[ (]", line)[0], 0)
