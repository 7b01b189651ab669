"""From a name in a question to the items that it may denote, and the evidence for each."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from kbqa.linking.question import Name, Question, Span, overlap
from kbqa.linking.search import (
    SEARCH_LIMIT,
    best_spelling,
    has_exact,
    search,
    search_parts,
    spellings,
)
from kbqa.wikidata.items import Item, describe
from kbqa.wikidata.kb import Hit, KnowledgeBase
from kbqa.wikidata.name_rules import WIKIMEDIA_PAGES
from kbqa.wikidata.names import normalise
from sememe_kb import SememeKB

_REMEMBERED_LIMIT = 3
MAX_LINKS = SEARCH_LIMIT + _REMEMBERED_LIMIT
EVIDENCE_SIZE = 19

# For a phrase that training met and search alone gets wrong ("movies", "american"): how often
# it meant each item.
Memory = Mapping[str, Mapping[str, int]]


@dataclass(frozen=True, slots=True)
class Link:
    item: Item
    evidence: tuple[float, ...]
    matched: str  # The label or alias that the name resembles.
    is_exact: bool
    leftover: tuple[str, ...]  # Words of the name that nothing known of the item resembles.


def link(
    kb: KnowledgeBase,
    question: Question,
    names: Mapping[Name, float],
    lexicon: SememeKB,
    memory: Memory,
    lang: str,
    pinned: Mapping[Span, str],
) -> list[list[Link]]:
    """The candidates for each name, in two round trips; three if a likely name is unknown."""
    options = {n: spellings(question, n, lexicon) for n in names if n.span not in pinned}
    hits = search(kb, (text for some in options.values() for text in some), lang)
    texts = {
        name: best_spelling(options[name], hits, memory)
        if name in options
        else question.phrase(name.span)
        for name in names
    }
    known = [
        name.span
        for name, text in texts.items()
        if name.span in pinned or has_exact(text, hits[text]) or normalise(text) in memory
    ]
    unknown = (
        texts[name]
        for name, odds in names.items()
        if odds > 0 and not any(overlap(name.span, span) for span in known)
    )
    hits |= search_parts(kb, {text: hits[text] for text in unknown}, lang)
    leads: list[tuple[list[Hit], Mapping[str, int]]] = [
        ([Hit(pinned[name.span], text, is_alias=False)], {})
        if name.span in pinned
        else (hits[text], memory.get(normalise(text), {}))
        for name, text in texts.items()
    ]
    items = describe(kb, (id for lead in leads for id in _candidate_ids(*lead)), lang)
    return [
        weigh(question, name, texts[name], *lead, items)
        for name, lead in zip(names, leads, strict=True)
    ]


def _candidate_ids(hits: Sequence[Hit], counts: Mapping[str, int]) -> list[str]:
    remembered = sorted((id for id in counts if counts[id]), key=lambda id: -counts[id])
    return list(dict.fromkeys([*(hit.id for hit in hits), *remembered[:_REMEMBERED_LIMIT]]))


def weigh(
    question: Question,
    name: Name,
    text: str,
    hits: Sequence[Hit],
    counts: Mapping[str, int],
    items: Mapping[str, Item],
) -> list[Link]:
    """Gathers the evidence that the ranker weighs for each candidate."""
    wanted = normalise(text)
    around = (*question.words[: name.span[0]], *question.words[name.span[1] :])
    context, own = _content_words(" ".join(around)), _content_words(wanted)
    found = [items[id] for id in _candidate_ids(hits, counts) if id in items]
    found = [item for item in found if WIKIMEDIA_PAGES.keys().isdisjoint(item.classes)]
    most_links = max((item.sitelinks for item in found), default=0)
    places = {hit.id: (place, hit) for place, hit in enumerate(hits)}
    links = []
    for item in found:
        place, hit = places.get(item.id, (None, Hit(item.id, item.label, is_alias=False)))
        matched, label = normalise(hit.matched), normalise(item.label)
        label_words, about = _content_words(label), _content_words(item.description)
        count = counts.get(item.id, 0)
        evidence = (
            math.log1p(item.sitelinks) / 3,
            math.log((1 + item.sitelinks) / (1 + most_links)) / 3,
            item.sitelinks > 0,
            0 if place is None else 1 / (1 + place),
            f" {matched} " in f" {wanted} ",  # All of the name, or a part of it.
            matched == wanted,
            label == wanted,
            hit.is_alias,
            fuzz.ratio(matched, wanted) / 100,
            fuzz.token_set_ratio(label, wanted) / 100,
            label.endswith(f" {wanted}"),  # A bare surname.
            math.log1p(count) / 2,
            count / max(sum(counts.values()), 1),
            min(len(about & (context | (own - _content_words(matched)))), 2),
            min(len(label_words & context), 2),
            item.is_class == name.is_class,
            name.is_class,
            min(name.span[1] - name.span[0], 4) / 4,
        )
        known = f"{matched} {label} {normalise(item.description)}".split()
        unlike = (w for w in wanted.split() if not _resembles_any(w, known))
        leftover = () if count or matched == wanted else tuple(unlike)
        features = tuple(map(float, (*evidence, min(len(leftover), 2))))
        links.append(Link(item, features, matched, matched == wanted, leftover))
    return links


def _resembles_any(word: str, others: Sequence[str]) -> bool:
    return process.extractOne(word, others, scorer=fuzz.ratio, score_cutoff=70) is not None


def profile(item: Item) -> list[str]:
    """What sort of thing an item is, as tokens: its classes and the words that describe it."""
    return [*sorted(item.classes)[:4], *re.findall(r"[^\W\d]{3,}", item.description.lower())[:8]]


def _content_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{4,}", normalise(text))}
