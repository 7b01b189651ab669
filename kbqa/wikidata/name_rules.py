"""Which items a search may return and in which order, whichever back end finds them."""

import math
import re
from collections.abc import Iterable

from kbqa.errors import InputError
from kbqa.wikidata.kb import Hit

# Classes of Wikimedia's own pages, each with the start of its usual English description.
WIKIMEDIA_PAGES = {
    "Q4167410": "Wikimedia disambiguation page",
    "Q22808320": "Wikimedia human name disambiguation page",
    "Q4167836": "Wikimedia category",
    "Q15647814": "Wikimedia administration category",
    "Q13406463": "Wikimedia list article",
    "Q11266439": "Wikimedia template",
    "Q15184295": "Wikimedia module",
    "Q4663903": "Wikimedia portal",
    "Q14204246": "Wikimedia project page",
    "Q15623926": "Wikimedia set index article",
    "Q17362920": "Wikimedia duplicated page",
}

# An alias beats a label if its item has over twice the sitelinks; likewise an English name.
_ALIAS_COST = math.log(2)
_FALLBACK_COST = math.log(2)


def name_languages(lang: str) -> list[str]:
    """The languages whose names count for a question in `lang`."""
    if not re.fullmatch(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,12})*", lang):
        raise InputError(f"{lang[:40]!r} is no language code; give one such as en, de or pt-br")
    return list(dict.fromkeys([lang.lower(), lang.lower().partition("-")[0], "mul", "en"]))


def popularity(sitelinks: float | None, statements: float, incoming: float) -> float:
    """The item's sitelinks or, where the graph lacks them, an estimate on the same scale."""
    if sitelinks is not None:
        return sitelinks
    return statements / 3 + 2 * math.sqrt(incoming)


def merit(sitelinks: float, is_alias: bool, name_lang: str, lang: str) -> float:
    """How likely it is that a name means this item, among equally close matches."""
    is_fallback = name_lang == "en" and not lang.lower().startswith("en")
    return math.log1p(sitelinks) - _ALIAS_COST * is_alias - _FALLBACK_COST * is_fallback


def distinct(hits: Iterable[Hit], limit: int) -> list[Hit]:
    """Each item's first hit, reading no further than it takes to find `limit` items."""
    first: dict[str, Hit] = {}
    for hit in hits if limit > 0 else ():
        first.setdefault(hit.id, hit)
        if len(first) == limit:
            break
    return list(first.values())
