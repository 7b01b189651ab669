"""Building the name index of a graph. It streams, so the graph may be larger than memory."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from pyoxigraph import Literal, QuerySolutions, Store

from kbqa.wikidata.name_rules import WIKIMEDIA_PAGES, popularity
from kbqa.wikidata.names import normalise
from query_graph.terms import ENTITY, PREFIXES

_ITEM = ENTITY + "Q"

_STAGING = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -200000;
PRAGMA temp.cache_size = -200000;
CREATE TEMP TABLE found (item INTEGER, key TEXT, text TEXT, lang TEXT, is_alias INTEGER);
CREATE TEMP TABLE counts (item INTEGER PRIMARY KEY, sitelinks, statements, incoming);
CREATE TEMP TABLE hidden (item INTEGER PRIMARY KEY);
"""

# Rows are numbered from the best known item down, so every index lists the best known first.
_FINISH = """
CREATE TABLE names (
    key TEXT, item INTEGER, text TEXT, lang TEXT, is_alias INTEGER, popularity REAL
);
INSERT INTO names
    SELECT key, item, text, lang, is_alias,
           popularity(sitelinks, ifnull(statements, 0), ifnull(incoming, 0)) AS popularity
    FROM found LEFT JOIN counts USING (item)
    WHERE key != '' AND item NOT IN hidden
    ORDER BY popularity DESC, item, is_alias, length(key), text, lang;
CREATE INDEX spelling ON names (replace(key, ' ', ''));
CREATE VIRTUAL TABLE words USING fts5 (
    key, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#'"
);
INSERT INTO words (rowid, key) SELECT rowid, key FROM names;
INSERT INTO words (words) VALUES ('optimize');
DROP TABLE found;
DROP TABLE counts;
DROP TABLE hidden;
"""


def build_index(graph: Store, db: sqlite3.Connection) -> int:
    """Fill the empty `db` with the names of the graph's items, and return how many there are."""
    db.executescript(_STAGING)
    db.executemany("INSERT INTO found VALUES (?, ?, ?, ?, ?)", _names(graph))
    db.executemany("INSERT OR IGNORE INTO hidden VALUES (?)", _hidden(graph))
    for column, rows in (
        ("sitelinks", _counts(graph, "?item wikibase:sitelinks ?value")),
        ("statements", _counts(graph, "?item wikibase:statements ?value")),
        ("incoming", _incoming(graph)),
    ):
        db.executemany(
            f"INSERT INTO counts (item, {column}) VALUES (?1, ?2) "
            f"ON CONFLICT DO UPDATE SET {column} = ifnull({column}, 0) + ?2",
            rows,
        )
    db.create_function("popularity", 3, popularity, deterministic=True)
    db.executescript(_FINISH)
    count: int = db.execute("SELECT count(*) FROM names").fetchone()[0]
    return count


def _select(graph: Store, query: str) -> QuerySolutions:
    solutions = graph.query(query, prefixes=PREFIXES)
    assert isinstance(solutions, QuerySolutions)
    return solutions


def _by_item(graph: Store, pattern: str) -> Iterator[tuple[int, Any]]:
    """The pattern's `?item` as a number, and its `?value`, where `?item` is an item."""
    for item, value in _select(graph, f"SELECT ?item ?value {{ {pattern} }}"):
        iri = item.value
        if iri.startswith(_ITEM) and (number := iri[len(_ITEM) :]).isdecimal():
            yield int(number), value


def _names(graph: Store) -> Iterator[tuple[int, str, str, str, bool]]:
    for predicate, is_alias in (("rdfs:label", False), ("skos:altLabel", True)):
        for item, name in _by_item(graph, f"?item {predicate} ?value"):
            if isinstance(name, Literal):
                text = name.value
                yield item, normalise(text), text, (name.language or "mul").lower(), is_alias


def _hidden(graph: Store) -> Iterator[tuple[int]]:
    """Redirected ids and Wikimedia's own pages."""
    for pattern in (
        f'?item owl:sameAs ?value FILTER(STRSTARTS(STR(?value), "{_ITEM}"))',
        *(f"?item wdt:P31 wd:{page_class}" for page_class in WIKIMEDIA_PAGES),
    ):
        yield from ((item,) for item, _ in _by_item(graph, pattern))


def _counts(graph: Store, pattern: str) -> Iterator[tuple[int, int]]:
    for item, count in _by_item(graph, pattern):
        if count.value.isdecimal():
            yield item, int(count.value)


def _incoming(graph: Store) -> Iterator[tuple[int, int]]:
    """How many statements point to an item, one property at a time to bound the memory."""
    for (predicate,) in _select(
        graph,
        "SELECT ?p { ?x wikibase:propertyType wikibase:WikibaseItem; wikibase:directClaim ?p }",
    ):
        yield from _counts(
            graph, f"SELECT ?item (COUNT(?x) AS ?value) {{ ?x {predicate} ?item }} GROUP BY ?item"
        )
