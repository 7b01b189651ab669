"""The checks behind `kbqa kb info`, each of which tells the user what is wrong."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from kbqa.errors import KBError
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.quoting import quoted
from kbqa.wikidata.remote.cache import cache_folder
from kbqa.wikidata.remote.remote_kb import RemoteKB
from kbqa.wikidata.settings import Settings
from query_graph.terms import ENTITY, with_prefixes


@dataclass(frozen=True)
class Finding:
    topic: str
    detail: str
    passed: bool | None = None  # None for a plain fact.
    seconds: float = 0


def examine(spec: str | None) -> Iterator[Finding]:
    """What the KB is and whether it works, as each finding comes in. Bypasses the cache."""
    settings = Settings.from_environment()
    kb = open_kb(spec, replace(settings, cache_hours=0))
    yield Finding("KB", kb.name)
    if isinstance(kb, RemoteKB):
        no_contact = "none; set KBQA_CONTACT, or Wikidata allows only 10 searches a minute"
        yield Finding("Contact", settings.contact or (no_contact if kb.api else "none"))
        cache = f"{cache_folder()}, {settings.cache_hours:g} h, {settings.cache_megabytes:g} MB"
        yield Finding("Cache", cache if settings.cache_hours else "off")
    sparql = _check("SPARQL", _sparql, kb)
    yield sparql
    if sparql.passed:
        yield _check("Properties", _properties, kb)
        yield _check("Known query", _known_query, kb)
    if sparql.passed or _has_search_api(kb):
        yield _check("Search", _search, kb)


def _check(topic: str, check: Callable[[KnowledgeBase], str], kb: KnowledgeBase) -> Finding:
    start = time.monotonic()
    try:
        detail, passed = check(kb), True
    except KBError as error:
        detail, passed = str(error), False
    return Finding(topic, detail, passed, time.monotonic() - start)


def _sparql(kb: KnowledgeBase) -> str:
    if not kb.select("SELECT ?s WHERE { ?s ?p ?o } LIMIT 1"):
        raise KBError("the default graph is empty; load Wikidata's RDF into it")
    return f"{kb.sparql.url} answers" if isinstance(kb, RemoteKB) else "answers"


def _properties(kb: KnowledgeBase) -> str:
    query = "SELECT ?p WHERE { ?p wikibase:directClaim ?claim; rdfs:label ?label } LIMIT 1"
    if not kb.select(with_prefixes(query)):
        raise KBError("no property has a label; load the property entities (wd:P...) too")
    return "have labels"


def _known_query(kb: KnowledgeBase) -> str:
    rows = kb.select(with_prefixes("SELECT ?capital WHERE { wd:Q142 wdt:P36 ?capital } LIMIT 10"))
    if not rows:  # A part of Wikidata is a good KB too.
        return "runs, but the capital of France (Q142) is not in this graph"
    if all(row["capital"].value != ENTITY + "Q90" for row in rows):
        raise KBError("the capital of Q142 is not Q90; load a graph with Wikidata's ids")
    return "the capital of France (Q142) is Paris (Q90)"


def _search(kb: KnowledgeBase) -> str:
    name, lang = "France", "en"
    hits = kb.search([name], lang, 1)[0]
    if not hits and not _has_search_api(kb):
        query = "SELECT ?label WHERE { ?x wdt:P31 ?class; rdfs:label ?label } LIMIT 20"
        for row in kb.select(with_prefixes(query)):
            name, lang = row["label"].value, row["label"].lang or "mul"
            if hits := kb.search([name], lang, 1)[0]:
                break
    if not hits:
        raise KBError(f'"{quoted(name)}" finds nothing; the items need labels with language tags')
    return f'"{quoted(name)}" finds {hits[0].id}'


def _has_search_api(kb: KnowledgeBase) -> bool:
    return isinstance(kb, RemoteKB) and kb.api is not None
