"""Finding items by name through Wikidata's `wbsearchentities`, which matches names' starts."""

import re
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

from kbqa.wikidata.kb import Hit
from kbqa.wikidata.name_rules import WIKIMEDIA_PAGES, distinct, name_languages
from kbqa.wikidata.names import normalise
from kbqa.wikidata.remote.spellings import with_stops, without_article

# The API tells no classes, so these are known by their English descriptions. Scholarly articles
# are in the search index but not in the graph that we query.
_NO_CANDIDATES = (*WIKIMEDIA_PAGES.values(), "scientific article", "scholarly article")


def spellings(name: str) -> list[str]:
    """What to search for. The API skips neither an article nor the stops after initials."""
    bare = without_article(name)
    return list(dict.fromkeys([bare, name, with_stops(bare)]))


def parameters(spelling: str, lang: str) -> dict[str, str]:
    return {
        "action": "wbsearchentities",
        "format": "json",
        "type": "item",
        "search": spelling,
        "language": lang.lower(),
        "uselang": "en",
        "limit": "50",  # Longer names of better known items push exact matches far down.
    }


def read_hits(document: Any, spelling: str, lang: str) -> list[Hit]:
    """The reply's items in the API's order, best known first. Anything else is a `ValueError`."""
    key = normalise(spelling)
    hits = []
    try:
        for found in document["search"]:
            if found.get("description", "").startswith(_NO_CANDIDATES):
                continue
            match, label = found["match"], found.get("label", "")
            if normalise(label) == key:  # The API names one match, not always the closest.
                hits.append(Hit(found["id"], label, False))
            elif match.get("language") in name_languages(lang):
                hits.append(Hit(found["id"], match["text"], match["type"] == "alias"))
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("not a search result") from error
    return [hit for hit in hits if re.fullmatch(r"Q[0-9]+", hit.id)]


def closest(name: str, replies: Sequence[Sequence[Hit]], limit: int) -> list[Hit]:
    """Exact matches, then names that begin with these words; failing both, with these letters."""
    sought = {normalise(spelling) for spelling in spellings(name)}
    starts = tuple(f"{key} " for key in sought)
    hits = [hit for hit in chain.from_iterable(zip_longest(*replies)) if hit]
    exact = (hit for hit in hits if normalise(hit.matched) in sought)
    longer = (hit for hit in hits if normalise(hit.matched).startswith(starts))
    return distinct(chain(exact, longer), limit) or distinct(hits, limit)
