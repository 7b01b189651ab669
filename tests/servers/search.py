"""`wbsearchentities` over a store: the starts of names match, and nothing else does."""

import sqlite3
import threading
import unicodedata

from pyoxigraph import Store

from kbqa.wikidata.name_rules import WIKIMEDIA_PAGES
from kbqa.wikidata.names import normalise
from kbqa.wikidata.store import current_build
from query_graph.terms import ENTITY, PREFIXES
from tests.servers.faults import api_error, as_json


def _fold(text):
    """Blind to case and accents only, which is less forgiving than the real service."""
    letters = unicodedata.normalize("NFKD", text.lower())
    return "".join(char for char in letters if not unicodedata.combining(char))


class SearchAPI:
    def __init__(self, store):
        build = current_build(store)
        self._graph = Store.read_only(str(build / "graph"))
        uri = (build / "names.db").resolve().as_uri() + "?immutable=1"
        self._db = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._lock = threading.Lock()
        # The store's index leaves these out, but Wikidata's has them.
        classes = " ".join(f"wd:{id}" for id in WIKIMEDIA_PAGES)
        pattern = f"VALUES ?c {{ {classes} }} ?page wdt:P31 ?c; rdfs:label ?label"
        self._pages = [
            (page.value.removeprefix(ENTITY), label.value, label.language, False)
            for page, label in self._select(f"SELECT ?page ?label {{ {pattern} }}")
        ]

    def respond(self, parameters):
        if parameters.get("action") != "wbsearchentities" or parameters.get("format") != "json":
            return api_error("badvalue")
        if not parameters.get("search") or "language" not in parameters:
            return api_error("missingparam")
        text, limit = parameters["search"], min(50, int(parameters.get("limit", 7)))
        matches = self._matches(text, parameters["language"])[:limit]
        hits = [self._hit(match, parameters.get("uselang", "en")) for match in matches]
        return as_json({"searchinfo": {"search": text}, "search": hits, "success": 1})

    def _matches(self, text, lang):
        """Each item's closest name. Whole names come first, and then the best known items."""
        start, sought = normalise(text).replace(" ", ""), _fold(text)
        with self._lock:
            names = self._db.execute(
                "SELECT 'Q' || item, text, lang, is_alias FROM names "
                "WHERE replace(key, ' ', '') BETWEEN ?1 AND ?1 || char(1114111) ORDER BY +rowid",
                (start,),
            ).fetchall()
        found = [name for name in self._pages + names if _fold(name[1]).startswith(sought)]
        found.sort(key=lambda name: (name[2] not in (lang, "mul", "en"), _fold(name[1]) != sought))
        closest = {}
        for name in found:
            closest.setdefault(name[0], name)
        return list(closest.values())

    def _hit(self, match, display_lang):
        id, text, lang, is_alias = match
        hit = {"id": id, "concepturi": ENTITY + id, "display": {}}
        for field, predicate in (("label", "rdfs:label"), ("description", "schema:description")):
            terms = self._select(f"SELECT ?t {{ wd:{id} {predicate} ?t }}")
            by_lang = {term.language: term.value for (term,) in terms}
            if shown := next((c for c in (display_lang, "mul", "en") if c in by_lang), None):
                hit[field] = by_lang[shown]
                hit["display"][field] = {"value": by_lang[shown], "language": shown}
        hit["match"] = {"type": "alias" if is_alias else "label", "language": lang, "text": text}
        return hit

    def _select(self, query):
        return [tuple(row) for row in self._graph.query(query, prefixes=PREFIXES)]
