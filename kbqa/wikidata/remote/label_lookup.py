"""Finding items by name with SPARQL alone.

Every engine has an index of whole literals and none of the standard functions can use it. So
the query lists the ways in which the name is likely to be written, and looks each one up.
"""

import re
from collections.abc import Sequence

from kbqa.wikidata.kb import Hit, Row
from kbqa.wikidata.name_rules import WIKIMEDIA_PAGES, distinct, merit, name_languages, popularity
from query_graph.terms import ENTITY, with_prefixes

_SMALL_WORDS = frozenset({
    "a", "an", "and", "at", "by", "da", "de", "del", "der", "des", "di", "du", "for", "from", "in",
    "la", "le", "of", "on", "or", "the", "to", "van", "von", "with", "y",
})  # fmt: skip
_SHORT = 3  # A word this long may be an abbreviation or a numeral: "FC", "DC", "III".
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")

_QUERY = """\
SELECT ?item ?label ?alias ?sitelinks ?statements WHERE {{
  {{ VALUES ?label {{ {literals} }} ?item rdfs:label ?label }}
  UNION {{ VALUES ?alias {{ {literals} }} ?item skos:altLabel ?alias }}
  FILTER(STRSTARTS(STR(?item), "{entity}Q"))
  OPTIONAL {{ ?item wikibase:sitelinks ?itemLinks }}
  OPTIONAL {{ ?data schema:about ?item . ?data wikibase:sitelinks ?dumpLinks }}
  OPTIONAL {{ ?item wikibase:statements ?statements }}
  FILTER NOT EXISTS {{ ?item wdt:P31 ?class FILTER(?class IN ({pages})) }}
  FILTER NOT EXISTS {{
    ?item owl:sameAs ?target FILTER(STRSTARTS(STR(?target), "{entity}Q"))
  }}
  BIND(COALESCE(?itemLinks, ?dumpLinks) AS ?sitelinks)
}}
ORDER BY DESC(?sitelinks) DESC(?statements) ?item
LIMIT 200"""


def lookup_query(name: str, lang: str) -> str:
    literals = " ".join(
        f"{_string(spelling)}@{language}"
        for spelling in _spellings(name)
        for language in name_languages(lang)
    )
    pages = ", ".join(f"wd:{id}" for id in WIKIMEDIA_PAGES)
    return with_prefixes(_QUERY.format(literals=literals, pages=pages, entity=ENTITY))


def best_hits(rows: Sequence[Row], lang: str, limit: int) -> list[Hit]:
    def count(row: Row, variable: str) -> float | None:
        return float(row[variable].value) if variable in row else None

    scored = []
    for row in rows:
        name = row.get("label") or row["alias"]
        hit = Hit(row["item"].value.removeprefix(ENTITY), name.value, "label" not in row)
        fame = popularity(count(row, "sitelinks"), count(row, "statements") or 0, 0)
        scored.append((-merit(fame, hit.is_alias, name.lang, lang), int(hit.id[1:]), hit))
    return distinct((hit for *_, hit in sorted(scored)), limit)


def _spellings(name: str) -> list[str]:
    # Some engines expand \\u escapes before they parse, so no backslash of the user's may pass.
    text = " ".join(name.replace("\\", " ").replace("’", "'").split())
    bare = re.sub(r"(?i)^the ", "", text)
    lower = bare.lower()
    capitals = _WORD.sub(lambda word: _capitalised(word[0]), lower)
    title = _WORD.sub(
        lambda word: (
            word[0].lower() if word.start() and word[0].lower() in _SMALL_WORDS else word[0]
        ),
        capitals,
    )
    first, _, rest = title.partition(" ")
    head, _, last = title.rpartition(" ")
    sentence = lower[:1].upper() + lower[1:]
    forms = [text, bare, lower, bare.upper(), sentence, capitals, title]
    forms += [f"The {title}", f"the {title}", title.replace(" ", "-")]
    if rest and len(first) <= _SHORT:
        forms += [f"{first.upper()} {rest}", f"{_initials(first)} {rest}"]
    if head and len(last) <= _SHORT:
        forms += [f"{head} {last.upper()}", f"{title}.", f"{head}, {last}."]
    forms.append(re.sub(r"\b([A-Z]) ", r"\1. ", title))  # John F. Kennedy
    return list(dict.fromkeys(forms))


def _capitalised(word: str) -> str:
    """With the capitals of "Paris", "McCartney" and "O'Neill"."""
    prefix = word[:2] if word.startswith(("mc", "o'", "d'")) else ""
    return prefix.capitalize() + word[len(prefix) :].capitalize()


def _initials(word: str) -> str:
    return " ".join(f"{letter.upper()}." for letter in word if letter.isalpha())


def _string(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'
