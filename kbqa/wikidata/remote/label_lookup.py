"""Finding items by name with SPARQL alone.

Every engine has an index of whole literals and none of the standard functions can use it. So
the query lists the ways in which the name is likely to be written, and looks each one up.
"""

from collections.abc import Sequence

from kbqa.wikidata.kb import Hit, Row
from kbqa.wikidata.name_rules import WIKIMEDIA_PAGES, distinct, merit, name_languages, popularity
from kbqa.wikidata.remote.spellings import capitalisations
from query_graph.terms import ENTITY, with_prefixes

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
        for spelling in capitalisations(name)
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


def _string(text: str) -> str:
    # Some engines expand \u escapes before they parse, so no backslash of the user's may pass.
    return '"' + text.replace("\\", " ").replace('"', '\\"') + '"'
