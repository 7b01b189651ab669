"""A query graph in plain words: as one line, and as a tree."""

from collections.abc import Callable
from dataclasses import dataclass

from query_graph.graph import (
    INSTANCES,
    SUBJECT,
    VALUE,
    AlternativeConstraint,
    ChoiceConstraint,
    CompareConstraint,
    Constraint,
    Day,
    EntityConstraint,
    EventTime,
    Form,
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
)
from query_graph.patterns import NODES, node_of
from query_graph.schema import Datatype, Schema

Label = Callable[[str], str]  # Of an item or a property.

_PREPOSITIONS = (" of", " by", " at", " after", " on", " in", " to", " for")
_TENSES = {Tense.BEST: (), Tense.NOW: ("at present",), Tense.EVER: ("past and present",)}


@dataclass(frozen=True, slots=True)
class Tree:
    text: str
    children: tuple["Tree", ...] = ()


@dataclass(frozen=True, slots=True)
class Wording:
    graph: QueryGraph
    label: Label
    schema: Schema

    def line(self) -> str:
        """For example "head of government of United States, during 1971"."""
        phrase = self._topic()
        for node in reversed(range(max(len(self.graph.chain), 1))):
            head = [self._hop(self.graph.hop_to(node), phrase)] if self.graph.chain else []
            parts = [*head, *(text for _, text in self._constraints(node))]
            phrase = f"({', '.join(parts)})" if node else ", ".join(parts)
        lead = {Form.LIST: "", Form.COUNT: "how many: ", Form.YES_NO: "yes or no: "}
        return ", ".join((lead[self.graph.form] + phrase, *_TENSES[self.graph.tense]))

    def tree(self) -> Tree:
        """The topic at the root, the chain below it, and each constraint under its node."""
        below: tuple[Tree, ...] = ()
        for node in range(max(len(self.graph.chain), 1)):
            leaves = [Tree(f"{kind}: {text}") for kind, text in self._constraints(node)]
            name = (
                NODES[node]
                if node
                else f"?x ({', '.join((self.graph.form, *_TENSES[self.graph.tense]))})"
            )
            edge = f"{self._edge(self.graph.hop_to(node))} " if self.graph.chain else ""
            below = (Tree(edge + name, (*leaves, *below)),)
        return Tree(self._topic(), below) if self.graph.topic else below[0]

    def _constraints(self, node: int) -> list[tuple[str, str]]:
        worded = (self._constraint(c) for c in self.graph.constraints if node_of(c) == node)
        return [each for each in worded if each]

    def _topic(self) -> str:
        others = (c.item for c in self.graph.constraints if isinstance(c, AlternativeConstraint))
        return " or ".join(self.label(item) for item in (self.graph.topic, *others) if item)

    def _constraint(self, constraint: Constraint) -> tuple[str, str] | None:
        label = self.label
        match constraint:
            case AlternativeConstraint():
                return None  # It is worded with the topic.
            case NumberConstraint(number):
                return "order", f"number {number}"
            case ChoiceConstraint(items):
                return "choice", f"{'among' if items[1:] else 'is'} {', '.join(map(label, items))}"
            case TypeConstraint(item):
                return "type", f"of type {label(item)}"
            case RoleConstraint(item, role, node):
                name = self._role(self.graph.hop_to(node), role)
                return "entity", f"{'in' if role == SUBJECT else f'with {name}'} {label(item)}"
            case EntityConstraint(item, hop, _, negated):
                if (hop.source, hop.target) == (VALUE, SUBJECT):
                    lead = "without" if negated else "with"
                    return "entity", f"{lead} {label(hop.property)} {label(item)}"
                return "entity", f"{'not' if negated else 'also'} {self._hop(hop, label(item))}"
            case TemporalConstraint(when, time, property):
                dated = f"{label(property)} " if property else ""
                return "temporal", f"{dated}{when} {self._time(time)}"
            case CompareConstraint(property, comparison, Quantity(amount, si)):
                bound = f"{amount.normalize():,f}{' in SI units' if si else ''}"
                return "compare", f"{label(property)} {comparison} {bound}"
            case CompareConstraint(property, comparison, other):
                return "compare", f"{label(property)} {comparison} that of {label(str(other))}"
            case OrderConstraint(property, descending, _, offset, limit, counts):
                is_time = property is None or self.schema.datatype(property) == Datatype.TIME
                end = (("earliest", "latest") if is_time else ("lowest", "highest"))[descending]
                cut = f"number {offset + 1} from the" if offset else f"the {limit}"
                key = f" by {'count of ' * counts}{label(property)}" if property else ""
                return "order", f"{'the' if cut == 'the 1' else cut} {end}{key}"

    def _time(self, time: Period | EventTime) -> str:
        if isinstance(time, EventTime):
            dated = f"the {self.label(time.property)} of " if time.property else ""
            return dated + self.label(time.item)
        if time.start[1:] == time.end[1:] == (1, 1):
            return " to ".join(dict.fromkeys(map(year_name, (time.start[0], time.end[0] - 1))))
        return _day(time.start, whole_month=time.start[2] == time.end[2])

    def _hop(self, hop: Hop, source: str) -> str:
        name = self.label(hop.property) + (" (at any depth)" if hop.transitive else "")
        if hop == INSTANCES:
            return f"any {source}"
        if hop.source == SUBJECT:
            is_noun = not name.endswith(_PREPOSITIONS)
            statement = f"{name} of {source}" if is_noun else f"what {source} is {name}"
        elif hop.source == VALUE:
            statement = f"{name} {source}"
        else:
            statement = f"{name} with {self.label(hop.source)} {source}"
        if hop.target == SUBJECT:
            return f"what has {statement}"
        return statement if hop.target == VALUE else f"{self.label(hop.target)} of {statement}"

    def _edge(self, hop: Hop) -> str:
        name = self.label(hop.property) + ("+" if hop.transitive else "")
        if hop.qualifiers():
            return f"─[{name}: {self._role(hop, hop.source)} to {self._role(hop, hop.target)}]→"
        return f"─[{name}]→" if hop.source == SUBJECT else f"←[{name}]─"

    def _role(self, hop: Hop, role: str) -> str:
        return role if role == SUBJECT else self.label(hop.property if role == VALUE else role)


def year_name(year: int) -> str:
    """RDF's year 0 is 1 BCE."""
    return str(year) if year > 0 else f"{1 - year} BCE"


def _day(day: Day, whole_month: bool) -> str:
    return f"{day[0]}-{day[1]:02d}" + ("" if whole_month else f"-{day[2]:02d}")
