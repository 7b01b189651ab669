"""Searches the KB for a question's names, the way its labels spell them."""

from collections.abc import Container, Iterable, Mapping, Sequence

from kbqa.linking.inflection import russian_nominatives
from kbqa.linking.question import Name, Question
from kbqa.wikidata.kb import Hit, KnowledgeBase
from kbqa.wikidata.names import normalise
from sememe_kb import SememeKB

SEARCH_LIMIT = 10
_HITS_PER_PART = 3


def spellings(question: Question, name: Name, lexicon: SememeKB) -> tuple[str, ...]:
    """What to search for: labels are in the nominative, and those of classes in the singular."""
    phrase = " ".join(question.phrase(name.span).split())
    if question.lang == "en":
        return (_singular(phrase, lexicon) if name.is_class else phrase,)
    bases = lexicon.base_forms(phrase, question.lang)[:1]
    nominatives = russian_nominatives(phrase) if question.lang == "ru" else []
    options = (*bases, phrase, *nominatives) if name.is_class else (phrase, *nominatives, *bases)
    return tuple(dict.fromkeys(options))


def _singular(phrase: str, lexicon: SememeKB) -> str:
    head, joint, rest = phrase.partition(" of ")
    *modifiers, noun = head.split()
    if noun.endswith(("s", "men")) and not noun.endswith(("ss", "series", "species")):
        noun = next((form for form in lexicon.base_forms(noun) if form != noun), noun)
    return " ".join([*modifiers, noun]) + joint + rest


def best_spelling(
    options: Sequence[str], hits: Mapping[str, Sequence[Hit]], remembered: Container[str]
) -> str:
    """The first that is remembered, else some item's label, else its alias, else like any name."""

    def merit(text: str) -> tuple[bool, ...]:
        labels = [hit for hit in hits[text] if not hit.is_alias]
        is_label, is_name = has_exact(text, labels), has_exact(text, hits[text])
        return normalise(text) in remembered, is_label, is_name, bool(hits[text])

    return max(options, key=merit)


def search(kb: KnowledgeBase, texts: Iterable[str], lang: str) -> dict[str, list[Hit]]:
    wanted = list(dict.fromkeys(texts))
    return dict(zip(wanted, kb.search(wanted, lang, SEARCH_LIMIT), strict=True)) if wanted else {}


def has_exact(text: str, hits: Sequence[Hit]) -> bool:
    return any(normalise(hit.matched) == normalise(text) for hit in hits)


def search_parts(
    kb: KnowledgeBase, hits: Mapping[str, Sequence[Hit]], lang: str
) -> dict[str, list[Hit]]:
    """Adds the items named by all but a text's first or last word: "sir X", "Boise ID"."""
    parts = {
        text: (text.rpartition(" ")[0], text.partition(" ")[2]) for text in hits if " " in text
    }
    found = search(kb, (part for pair in parts.values() for part in pair), lang)
    merged = {}
    for text, pair in parts.items():
        added = [
            hit for part in pair for hit in found[part][:_HITS_PER_PART] if has_exact(part, [hit])
        ]
        kept = {hit.id: hit for hit in reversed([*hits[text][: SEARCH_LIMIT - len(added)], *added])}
        merged[text] = list(reversed(kept.values()))
    return merged
