"""The words for a place's people: search doesn't know that "Chilean" stands for Chile."""

from kbqa.wikidata.items import entity_id
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.names import normalise
from query_graph.terms import with_prefixes
from sememe_kb import SememeKB

_DEMONYMS = """SELECT DISTINCT ?place ?word WHERE {
  VALUES ?class { wd:Q6256 wd:Q3624078 wd:Q5107 wd:Q35657 }
  ?place wdt:P31 ?class ; wdt:P1549 ?word .
  FILTER(LANG(?word) = "en")
  FILTER NOT EXISTS { ?place wdt:P576 ?dissolved }
}"""  # Of today's countries, the continents and the US states.


def demonyms_in(lang: str, kb: KnowledgeBase, lexicon: SememeKB) -> list[tuple[str, str]]:
    """Each normalised word, with its place."""
    rows = kb.select(with_prefixes(_DEMONYMS))
    english = {(row["word"].value, id) for row in rows if (id := entity_id(row["place"]))}
    if lang == "en":
        words = {(f"{word}{end}", id) for word, id in english for end in ("", "s", " people")}
    else:
        words = {(other, id) for word, id in english for other in translations(word, lang, lexicon)}
    return sorted({(normalise(word), id) for word, id in words})


def translations(adjective: str, lang: str, lexicon: SememeKB) -> tuple[str, ...]:
    sense = next((sense for sense in lexicon.senses(adjective) if sense.id.endswith("a")), None)
    return lexicon.words(sense.id, lang) if sense else ()
