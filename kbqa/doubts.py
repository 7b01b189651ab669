"""When to decline a question, and the reason to give."""

from collections.abc import Container

from kbqa.linking.linker import Link
from kbqa.linking.question import Span
from kbqa.ranker.parse import Parse, Reading, links
from kbqa.verdict import MIN_CONFIDENCE, Verdict
from query_graph.branches import branches, sorting
from query_graph.graph import QueryGraph
from query_graph.patterns import starts_broadly

_TITLES = ("dame", "dr", "jr", "lady", "lord", "mr", "mrs", "ms", "saint", "sir", "sr", "st")
_CLEAR_NAME = 2.0  # Log-odds from which words that a reading passes over count as a name.


def why_no_reading(parse: Parse) -> str:
    name, odds = next(iter(parse.tags.names.items()))
    if parse.tags.readable < 0 or odds < 0:
        return "this does not read as a question about facts"
    return f'found nothing that fits "{parse.question.as_typed(name.span)}" in the KB'


def _is_another(link: Link, common_words: Container[str]) -> bool:
    """Whether the name says more than fits the item: a Mary Smith is not Maggie Smith."""
    if link.item.is_class:
        return bool(link.leftover)  # A word before a class narrows it.
    is_person = "Q5" in link.item.classes
    if not is_person and not link.item.description:
        return False  # Nothing is known to compare with.
    shortest = 2 if is_person else 4  # A place may be followed by its region's abbreviation.
    return any(
        len(word) >= shortest and word not in common_words and word not in _TITLES
        for word in link.leftover
    )


def _passed_over(parse: Parse, reading: Reading, common_words: Container[str]) -> list[Span]:
    """Rare words that a sweeping reading ignores: "silent French films" are not all of them."""
    graph = reading.graph
    is_sweeping = all(starts_broadly(QueryGraph(None, b.path)) for b in branches(graph))
    if parse.question.lang != "en" or not is_sweeping or sorting(graph) or len(graph.chain) > 1:
        return []
    words = enumerate(parse.question.words)
    rare = (
        (n, n + 1) for n, word in words if word.isalpha() and word[3:] and word not in common_words
    )
    return [span for span in rare if not reading.covers(span)]


def doubt(parse: Parse, verdict: Verdict, common_words: Container[str]) -> str | None:
    """Why the best reading is not good enough, if it isn't."""
    best, count = verdict.ranking[0].reading, len(verdict.outcome.answers)
    names = parse.unused_names(best).items()
    unused = [
        *(name.span for name, odds in names if odds > _CLEAR_NAME and not name.is_class),
        # "The four countries of the UK" uses its number by having four answers.
        *(
            lit.span
            for lit in parse.unused_literals(best)
            if not lit.quantity or lit.place != count
        ),
        *parse.unused_negations(best),
        *_passed_over(parse, best, common_words),
        *(mention.span for mention, link in links(best) if _is_another(link.value, common_words)),
    ]
    if unused:
        return f'could not make use of "{parse.question.as_typed(unused[0])}"'
    return "no reading is likely enough" if verdict.confidence < MIN_CONFIDENCE else None
