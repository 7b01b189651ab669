"""Which words of a question name each item of its gold graph."""

from collections.abc import Iterator, Mapping

from kbqa.datasets.matching import Match, Matcher, span_of
from kbqa.datasets.names import Names
from kbqa.datasets.readers import GoldQuestion
from query_graph.graph import (
    VALUE,
    ChoiceConstraint,
    EntityConstraint,
    QueryGraph,
    RoleConstraint,
    TypeConstraint,
)
from query_graph.parse import KIND_PROPERTIES

Span = tuple[int, int]
_GENDERS = ("Q6581097", "Q6581072")


def align(gold: GoldQuestion, names: Mapping[str, Names]) -> dict[str, Span] | None:
    """The spans of the items that the question names, or None if one that it must is missing.

    It must name the topic, the choices and every proper name. A kind of thing can be implied.
    """
    graph, matcher = gold.graph, Matcher(gold.question)
    known = {item: names.get(item, Names()) for item in graph.items()}
    implicit = {*_kinds(graph), *(item for item in known if known[item].label.islower())}
    implicit -= {graph.topic, *_choices(graph)}
    candidates = []
    for item, its in known.items():
        # Annotators point at "brother" for "male"; that word names the relation.
        published = () if item in _GENDERS else gold.mentions.get(item, ())
        spellings = [*filter(None, [its.label]), *its.aliases, *its.demonyms, *published]
        title = spellings[0] if spellings and not its.demonyms else ""
        for match in matcher.matches(spellings, is_class=item in implicit):
            candidates.append((item, _without_article(match, matcher, title)))
    # What must be named chooses first, so that "Kansas City" is not cut by the class "city".
    candidates.sort(key=lambda candidate: (candidate[0] in implicit, -candidate[1].score))
    spans: dict[str, Span] = {}
    for item, match in candidates:
        start, end = span_of(gold.question, matcher.words, match)
        if item not in spans and all(end <= a or b <= start for a, b in spans.values()):
            spans[item] = start, end
    if known.keys() - spans.keys() - implicit:
        return None
    return {item: spans[item] for item in known if item in spans}


def _without_article(match: Match, matcher: Matcher, label: str) -> Match:
    has_article = matcher.words[match.first].text == "the" and match.first < match.last
    if has_article and not label.startswith("The "):
        return match._replace(first=match.first + 1)
    return match


def _choices(graph: QueryGraph) -> list[str]:
    return [item for c in graph.constraints if isinstance(c, ChoiceConstraint) for item in c.items]


def _kinds(graph: QueryGraph) -> Iterator[str]:
    for constraint in graph.constraints:
        match constraint:
            case TypeConstraint(item):
                yield item
            case EntityConstraint(item, hop):
                if hop.source == VALUE and hop.property in KIND_PROPERTIES:
                    yield item
            case RoleConstraint(item, role, node):
                if role == VALUE and graph.hop_to(node).property in KIND_PROPERTIES:
                    yield item
