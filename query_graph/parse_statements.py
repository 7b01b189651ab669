"""The second step of parsing: triples of Wikidata's RDF model to whole statements."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from query_graph.graph import SUBJECT, VALUE
from query_graph.parse_patterns import Node, Triple, UnsupportedQuery, is_item, is_variable

INSTANCE_OF = "P31"
SUBCLASS_OF = "P279"
_VALUE_NODES = ("psv", "psn", "pqv")
_VALUE_FIELDS = ("quantityAmount", "timeValue")


@dataclass(slots=True, eq=False)
class Statement:
    property: str = ""
    roles: dict[str, Node] = field(default_factory=dict)
    node: Node | None = None  # The variable of the statement itself; None with `wdt:`.
    transitive: bool = False
    best: bool = True  # False if the query reaches for statements of any rank.
    si: bool = False

    def fill(self, role: str, node: Node) -> None:
        if self.roles.setdefault(role, node) != node:
            raise UnsupportedQuery("a statement with two values in one role")


def read_statements(triples: Sequence[Triple], fixed: Mapping[Node, Node]) -> list[Statement]:
    """Group the triples, with each variable in `fixed` replaced by its value."""
    triples = [_substituted(triple, fixed) for triple in triples if not _is_label(triple)]
    fields = {t.subject: t.object for t in triples if t.name in _VALUE_FIELDS}
    direct: list[Statement] = []
    full: dict[Node, Statement] = {}

    def at(node: Node) -> Statement:
        return full.setdefault(node, Statement(node=node, best=False))

    for subject, prefix, name, value, transitive in dict.fromkeys(triples):
        if prefix in _VALUE_NODES:
            value = fields.get(value, value)
        match prefix:
            case "wdt":
                direct.append(Statement(name, {SUBJECT: subject, VALUE: value}, None, transitive))
            case "p":
                at(value).property = name
                at(value).fill(SUBJECT, subject)
            case "ps" | "psv" | "psn":
                statement = at(subject)
                statement.property = name
                statement.fill(VALUE, value)
                statement.best |= prefix != "ps"
                statement.si |= prefix == "psn"
            case "pq" | "pqv":
                at(subject).fill(name, value)
            case "rdf" if value == "wikibase:BestRank":
                at(subject).best = True
            case "wikibase" if name == "rank" or name.startswith(("quantity", "time")):
                pass  # The statement's rank, or its value's unit or precision.
            case _:
                raise UnsupportedQuery(f"the predicate {prefix}:{name}")
    if not all(statement.property for statement in full.values()):
        raise UnsupportedQuery("a qualifier without its statement")
    direct = [short for short in direct if not _absorbed(short, list(full.values()))]
    return _without_subclass_steps([*direct, *full.values()])


def _is_label(triple: Triple) -> bool:
    return (triple.prefix, triple.name) == ("rdfs", "label") and is_variable(triple.object)


def _substituted(triple: Triple, fixed: Mapping[Node, Node]) -> Triple:
    subject, prefix, name, value, transitive = triple
    if prefix == "?":
        if name not in fixed:
            raise UnsupportedQuery("a variable as predicate")
        prefix, _, name = fixed[name].partition(":")
    return Triple(fixed.get(subject, subject), prefix, name, fixed.get(value, value), transitive)


def _absorbed(short: Statement, full: list[Statement]) -> bool:
    """Fold `?x wdt:P39 Q` into `?x p:P39 ?s`, which spells out the same statement."""
    subject, value = short.roles[SUBJECT], short.roles[VALUE]
    for statement in full:
        same = (statement.property, statement.roles.get(SUBJECT)) == (short.property, subject)
        if same and statement.roles.setdefault(VALUE, value) == value:
            return True
    return False


def _without_subclass_steps(statements: list[Statement]) -> list[Statement]:
    """Shorten `?x P31 ?c . ?c P279* Q` to `?x P31 Q`: a type includes its subclasses anyway."""
    uses = Counter(node for statement in statements for node in statement.roles.values())
    steps = {
        step.roles[SUBJECT]: step
        for step in statements
        if step.property == SUBCLASS_OF and step.transitive and is_item(step.roles[VALUE])
    }
    kept = list(statements)
    for statement in statements:
        middle = statement.roles.get(VALUE, "")
        is_kind = statement.property in (INSTANCE_OF, SUBCLASS_OF)
        if is_kind and is_variable(middle) and middle in steps and uses[middle] == 2:
            statement.roles[VALUE] = steps[middle].roles[VALUE]
            statement.transitive = statement.property == SUBCLASS_OF
            kept.remove(steps[middle])
    return kept
