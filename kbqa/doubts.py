"""When to decline a question, and the reason to give."""

from kbqa.ranker.parse import Parse
from kbqa.verdict import Verdict

MIN_CONFIDENCE = 0.3
_CLEAR_NAME = 2.0  # Log-odds from which words that a reading passes over count as a name.


def why_no_reading(parse: Parse) -> str:
    name, odds = next(iter(parse.tags.names.items()))
    if parse.tags.readable < 0 or odds < 0:
        return "this does not read as a question about facts"
    return f'found nothing that fits "{parse.question.as_typed(name.span)}" in the KB'


def doubt(parse: Parse, verdict: Verdict) -> str | None:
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
    ]
    if unused:
        return f'could not make use of "{parse.question.as_typed(unused[0])}"'
    return "no reading is likely enough" if verdict.confidence < MIN_CONFIDENCE else None
