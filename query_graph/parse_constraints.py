"""The last step of parsing: given the core chain, everything else must be a constraint on it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from query_graph.graph import (
    INSTANCES,
    SUBJECT,
    VALUE,
    CompareConstraint,
    Comparison,
    Constraint,
    EntityConstraint,
    EventTime,
    Hop,
    OrderConstraint,
    Quantity,
    QueryGraph,
    RoleConstraint,
    TemporalConstraint,
    Tense,
    TypeConstraint,
)
from query_graph.parse_patterns import (
    Node,
    Operand,
    Pattern,
    Test,
    UnsupportedQuery,
    YearOf,
    is_item,
    is_variable,
)
from query_graph.parse_statements import INSTANCE_OF, Statement, read_statements
from query_graph.parse_time import TIME_PROPERTIES, Bound, read_time

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_END_TIME = "P582"
_DEPRECATED = "wikibase:DeprecatedRank"


class Step(NamedTuple):
    """The chain crosses `statement` from one role to another."""

    statement: Statement
    source: str
    target: str

    @property
    def hop(self) -> Hop:
        statement = self.statement
        # P31* says no more than INSTANCES does.
        transitive = statement.transitive and statement.property != INSTANCE_OF
        return Hop(statement.property, self.source, self.target, transitive)


class _Attribute(NamedTuple):
    """What a variable holds: a node's property or, without one, the time of its statement."""

    node: int
    property: str | None
    si: bool = False


class GraphBuilder:
    """Accounts for every part of the pattern, or raises `UnsupportedQuery`."""

    def __init__(
        self, pattern: Pattern, statements: Sequence[Statement], chain: Sequence[Step], answer: Node
    ) -> None:
        self._pattern = pattern
        self._chain = chain
        self._topic = chain[0].statement.roles[chain[0].source] if chain else None
        self._nodes = {answer: 0} | {
            step.statement.roles[step.target]: node for node, step in enumerate(reversed(chain))
        }
        self._uses = Counter(node for s in statements for node in s.roles.values())
        self._rest = [s for s in statements if all(s is not step.statement for step in chain)]
        self._attributes: dict[Node, _Attribute] = {}
        self._of_items: dict[Node, tuple[str, str]] = {}  # A named item, and its property.
        self._unused: set[Node] = set()

    def build(self) -> QueryGraph:
        constraints = [*self._roles(), *self._branches(), *self._tests(), *self._order()]
        if self._unused - self._pattern.optional:
            raise UnsupportedQuery("a statement that only has to exist")
        tense = Tense.EVER if self._is_bare(constraints) else Tense.BEST
        for group in self._pattern.absent:
            last = self._chain[-1].statement.node if self._chain else None
            if [triple[:3] for triple in group] == [(last, "pq", _END_TIME)]:
                tense = Tense.NOW
            elif [triple.object for triple in group] != [_DEPRECATED]:
                constraints.append(self._negation(read_statements(group, {})))
        hops = tuple(step.hop for step in self._chain)
        return QueryGraph(self._topic, hops, tuple(constraints), self._pattern.form, tense)

    def _is_bare(self, constraints: list[Constraint]) -> bool:
        """Whether the last hop goes through `p:` for no other reason than to reach any rank."""
        if not self._chain:
            return False
        last = self._chain[-1]
        if last.statement.best or last.hop.qualifiers() or last.hop == INSTANCES:
            return False
        for constraint in constraints:
            match constraint:
                case (
                    RoleConstraint(node=0)
                    | TemporalConstraint(node=0, property=None)
                    | OrderConstraint(node=0, property=None)
                ):
                    return False
        return True

    def _roles(self) -> Iterator[Constraint]:
        """The further roles of the statements on the chain."""
        for node, (statement, source, target) in enumerate(reversed(self._chain)):
            for role, filler in statement.roles.items():
                if role in TIME_PROPERTIES:
                    self._attributes[filler] = _Attribute(node, None)
                elif role == target == VALUE and node + 1 < len(self._chain) and source == SUBJECT:
                    self._attributes[filler] = _Attribute(
                        node + 1, statement.property, statement.si
                    )
                if role in (source, target):
                    continue
                if is_item(filler):
                    yield RoleConstraint(filler, role, node)
                elif not self._is_free(filler):
                    raise UnsupportedQuery("a branch off a statement")

    def _branches(self) -> Iterator[Constraint]:
        for statement in self._rest:
            if constraint := self._tie(statement):
                yield constraint
                continue
            subject, value = statement.roles.get(SUBJECT, ""), statement.roles.get(VALUE, "")
            if len(statement.roles) > 2 or not self._is_free(value):
                raise UnsupportedQuery("a branch of more than one step")
            self._unused.add(value)
            if subject in self._nodes:
                node = self._nodes[subject]
                self._attributes[value] = _Attribute(node, statement.property, statement.si)
            elif is_item(subject):
                self._of_items[value] = subject, statement.property

    def _is_free(self, node: Node) -> bool:
        return is_variable(node) and self._uses[node] == 1 and node not in self._nodes

    def _tie(self, statement: Statement, negated: bool = False) -> Constraint | None:
        """The constraint, if the statement does nothing but join an item to a node."""
        roles = {role: n for role, n in statement.roles.items() if not self._is_free(n)}
        source = next((role for role, node in roles.items() if is_item(node)), None)
        target = next((role for role, node in roles.items() if node in self._nodes), None)
        if source is None or target is None or len(roles) > 2:
            return None
        hop, node = Step(statement, source, target).hop, self._nodes[roles[target]]
        if hop == INSTANCES and not negated:
            return TypeConstraint(roles[source], node)
        return EntityConstraint(roles[source], hop, node, negated)

    def _negation(self, statements: list[Statement]) -> Constraint:
        if len(statements) == 1 and (constraint := self._tie(statements[0], negated=True)):
            return constraint
        raise UnsupportedQuery("a negation of other than one fact about an item")

    def _tests(self) -> Iterator[Constraint]:
        times: dict[tuple[int, str | None], list[Bound]] = defaultdict(list)
        for test in self._pattern.tests:
            if test.operator == "!=" and self._is_noise(test):
                continue
            left, operator, right = test
            if _variable(left) not in self._attributes:
                left, operator, right = right, _MIRRORED.get(operator, operator), left
            attribute = self._attributes.get(_variable(left))
            other = self._of_items.get(_variable(right))
            self._unused -= {_variable(left), _variable(right)}
            if attribute is None or not (other or isinstance(right, Decimal | date)):
                raise UnsupportedQuery("a comparison of other than an attribute with a value")
            node, property_, si = attribute
            if isinstance(right, date) or (isinstance(left, YearOf) and isinstance(right, Decimal)):
                times[node, property_].append((operator, right))
            elif other and other[1] != property_:
                event = EventTime(other[0], None if other[1] in TIME_PROPERTIES else other[1])
                if not (property_ is None or property_ in TIME_PROPERTIES or not event.property):
                    raise UnsupportedQuery("a comparison of two different properties")
                times[node, property_].append((operator, event))
            elif property_ and operator in _MIRRORED:
                value = other[0] if other else Quantity(Decimal(str(right)), si)
                yield CompareConstraint(property_, Comparison(operator), value, node)
            else:
                raise UnsupportedQuery(f"a number compared with {operator}")
        for (node, property_), bounds in times.items():
            yield TemporalConstraint(*read_time(bounds), property_, node)

    def _is_noise(self, test: Test) -> bool:
        """Whether an inequality only keeps out deprecated statements, or an item named anyway."""
        sides = (test.left, test.right)
        named = any(isinstance(side, str) and is_item(side) and self._uses[side] for side in sides)
        return named or _DEPRECATED in sides

    def _order(self) -> Iterator[Constraint]:
        pattern = self._pattern
        self._unused.discard(pattern.order or "")
        if pattern.order is None or pattern.limit is None:
            return  # Neither changes which answers are right without the other.
        if pattern.order not in self._attributes:
            raise UnsupportedQuery("sorting by other than an attribute")
        node, property_, _ = self._attributes[pattern.order]
        yield OrderConstraint(property_, pattern.descending, node, pattern.offset, pattern.limit)


def _variable(operand: Operand) -> Node:
    if isinstance(operand, YearOf):
        return operand.variable
    return operand if isinstance(operand, str) else ""
