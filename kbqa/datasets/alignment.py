"""Which words of a question name each item of its gold graph."""

from collections.abc import Iterator, Mapping

from kbqa.datasets.matching import Match, Matcher, span_of
from kbqa.datasets.names import Names
from kbqa.datasets.readers import GoldQuestion
from kbqa.datasets.words import spelled
from query_graph.graph import (
    VALUE,
    ChoiceConstraint,
    EntityConstraint,
    Hop,
    QueryGraph,
    RoleConstraint,
    TypeConstraint,
)
from query_graph.parse import KIND_PROPERTIES

Span = tuple[int, int]
_QUESTION_WORDS = ("who", "what", "where", "when", "which", "how")
_GENDERS = ("Q6581097", "Q6581072")


def align(gold: GoldQuestion, names: Mapping[str, Names]) -> dict[str, Span] | None:
    """The spans of the items that the question names, or None if one that it must is missing.

    It must name the topic, the choices and every proper name. A kind of thing can be implied.
    """
    graph, matcher = gold.graph, Matcher(gold.question)
    spellings = _spellings(gold, names)
    if not all(spellings.values()):
        return None  # There is no telling whether the question names it.
    common = (item for item in spellings if item in names and names[item].label.islower())
    implicit = {*_kinds(graph), *common} - {graph.topic, *_choices(graph)}
    candidates = []
    for item, its in spellings.items():
        is_title = its[0].startswith("The ") and not names.get(item, Names()).demonyms
        for match in matcher.matches(its, is_class=item in implicit):
            candidates.append((item, match if is_title else _without_article(match, matcher)))
    # What must be named chooses first, so that "Kansas City" is not cut by the class "city".
    candidates.sort(key=lambda candidate: (candidate[0] in implicit, -candidate[1].score))
    spans: dict[str, Span] = {}
    for item, match in candidates:
        span = span_of(gold.question, matcher.words, match)
        if item not in spans and _is_free(span, spans):
            spans[item] = span
    if spellings.keys() - spans.keys() - implicit or _ignores_subject(gold, spans):
        return None
    return {item: spans[item] for item in spellings if item in spans}


def _spellings(gold: GoldQuestion, names: Mapping[str, Names]) -> dict[str, list[str]]:
    """For each item of the graph its label, if known, and then its other names."""
    spellings = {}
    for item in gold.graph.items():
        its = names.get(item, Names())
        # Annotators point at "brother" for "male"; that word names the relation.
        published = () if item in _GENDERS else filter(_is_name, gold.mentions.get(item, ()))
        spellings[item] = [*filter(None, [its.label]), *its.aliases, *its.demonyms, *published]
    nameless = [item for item, its in spellings.items() if not its]
    if len(nameless) == 1 and nameless[0] not in _kinds(gold.graph) and gold.subject:
        spellings[nameless[0]] = [gold.subject]  # The annotation gave it another id.
    return spellings


def _is_name(mention: str) -> bool:
    """Published mentions can be cut badly: "where is el salvador", "book of"."""
    words = spelled(mention)
    return bool(words) and words[0] not in _QUESTION_WORDS and words[-1] not in ("of", "the")


def _ignores_subject(gold: GoldQuestion, spans: Mapping[str, Span]) -> bool:
    """Whether the gold query leaves out what the question is about, and so is wrong."""
    start = gold.question.find(gold.subject) if gold.subject else -1
    return start >= 0 and _is_free((start, start + len(gold.subject)), spans)


def _is_free(span: Span, taken: Mapping[str, Span]) -> bool:
    return all(span[1] <= start or end <= span[0] for start, end in taken.values())


def _without_article(match: Match, matcher: Matcher) -> Match:
    has_article = matcher.words[match.first].text == "the" and match.first < match.last
    return match._replace(first=match.first + 1) if has_article else match


def _choices(graph: QueryGraph) -> list[str]:
    return [item for c in graph.constraints if isinstance(c, ChoiceConstraint) for item in c.items]


def _kinds(graph: QueryGraph) -> Iterator[str]:
    """The items that say what kind of thing a node is: classes, occupations, offices."""
    if graph.topic and _is_from_kind(graph.chain[0]):
        yield graph.topic
    for constraint in graph.constraints:
        match constraint:
            case TypeConstraint(item):
                yield item
            case EntityConstraint(item, hop) if _is_from_kind(hop):
                yield item
            case RoleConstraint(item, role, node):
                if _is_from_kind(Hop(graph.hop_to(node).property, role)):
                    yield item


def _is_from_kind(hop: Hop) -> bool:
    return hop.source == VALUE and hop.property in KIND_PROPERTIES
