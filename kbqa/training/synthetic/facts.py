"""The facts that questions are made of, read from a KB by bounded queries and remembered."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

from kbqa.training.synthetic.phrasebook import Kind
from kbqa.wikidata.kb import KnowledgeBase, Term
from kbqa.wikidata.properties import Property, read_properties
from query_graph import terms
from query_graph.graph import PARENT, SUBJECT, VALUE, Hop

LABEL, ALIAS = "label", "altLabel"
YEAR = "year"  # A statement's own date, among its roles.

_SCANNED = 100_000  # Rows read to find the best known among them.
_NAMES = {terms.PREFIXES["rdfs"] + LABEL: LABEL, terms.PREFIXES["skos"] + ALIAS: ALIAS}
_PARENTS = ("P22", "P25")
_DATED_BY = ("P580", "P585")
_MAX_DEPTH = 4  # Of places within places.


def is_item(value: str) -> bool:
    return value.startswith("Q") and bool(terms.ID.fullmatch(value))


def _text(term: Term) -> str:
    return term.value.removeprefix(terms.ENTITY)


def _values(ids: Iterable[str]) -> str:
    return " ".join(map(terms.item, sorted(ids)))


class Facts:
    """Items are ids, and all other values their text. Lists come in a reproducible order."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.about = cache(self._about)
        self.labels = cache(self._labels)
        self.subclasses = cache(self._subclasses)
        self.members = cache(self._members)
        self.subjects = cache(self._subjects)
        self.statements = cache(self._statements)
        self.qualified = cache(self._qualified)

    @cached_property
    def properties(self) -> list[Property]:
        return read_properties(self._kb)

    def values(self, item: str, property: str) -> Sequence[str]:
        if property == PARENT:
            return [parent for p in _PARENTS for parent in self.values(item, p)]
        return self.about(item).get(property, ()) if is_item(item) else ()

    def follow(self, item: str, chain: Sequence[Hop]) -> list[str]:
        """Where forward hops lead."""
        reached = [item]
        for hop in chain:
            frontier, reached = reached, []
            for _ in range(_MAX_DEPTH if hop.transitive else 1):
                frontier = [v for node in frontier[:5] for v in self.values(node, hop.property)]
                reached += frontier
        return [value for value in dict.fromkeys(reached) if value != item]

    def is_a(self, item: str, cls: str, via: str = "P31") -> bool:
        # An occupation constraint follows no subclasses, so neither may a member.
        classes = self.subclasses(cls) if via == "P31" else {cls}
        return not classes.isdisjoint(self.values(item, via))

    def _select(self, query: str) -> list[dict[str, str]]:
        rows = self._kb.select(terms.with_prefixes(query))
        return [{variable: _text(term) for variable, term in row.items()} for row in rows]

    def _best_known(self, pattern: str, scan: int, keep: int) -> list[str]:
        """The most prominent of the first `scan` items that fill the pattern's `?subject`."""
        rows = self._select(
            "SELECT ?subject WHERE { "
            f"{{ SELECT DISTINCT ?subject WHERE {{ {pattern} }} LIMIT {scan} }} "
            "OPTIONAL { ?subject wikibase:sitelinks ?links } "
            "OPTIONAL { ?subject wikibase:statements ?size } } "
            f"ORDER BY DESC(2 * COALESCE(?links, 0) + COALESCE(?size, 0)) ?subject LIMIT {keep}"
        )
        return [row[SUBJECT] for row in rows if is_item(row[SUBJECT])]

    def _about(self, item: str) -> Mapping[str, Sequence[str]]:
        """An item's English names and its best statements, by property."""
        found = defaultdict(list)
        for row in self._select(
            f"SELECT ?p ?o WHERE {{ {terms.item(item)} ?p ?o "
            'FILTER(isIRI(?o) || LANG(?o) IN ("", "en", "mul")) } LIMIT 5000'
        ):
            key = _NAMES.get(row["p"], row["p"].removeprefix(terms.PREFIXES["wdt"]))
            if "/" not in key:
                found[key].append(row["o"])
        return {key: sorted(set(values)) for key, values in found.items()}

    def _labels(self, id: str, lang: str) -> list[str]:
        label = f"{terms.item(id)} rdfs:label ?o FILTER(LANG(?o) = {terms.language(lang)})"
        return [row["o"] for row in self._select(f"SELECT ?o WHERE {{ {label} }}")]

    def _subclasses(self, cls: str) -> set[str]:
        """Two levels only: further down, the class's noun seldom fits the members."""
        top = terms.item(cls)
        rows = self._select(
            f"SELECT DISTINCT ?c WHERE {{ {{ ?c wdt:P279 {top} }} UNION "
            f"{{ ?m wdt:P279 {top} . ?c wdt:P279 ?m }} }} LIMIT 1000"
        )
        return {cls, *(row["c"] for row in rows if is_item(row["c"]))}

    def _members(self, kind: Kind) -> list[str]:
        is_person = kind.item == "Q5"
        classes = self.subclasses(kind.item) if kind.via == "P31" and not is_person else {kind.item}
        pattern = f"VALUES ?c {{ {_values(classes)} }} ?subject wdt:{kind.via} ?c"
        if is_person:
            return self._best_known(pattern, _SCANNED, 3000)
        return self._best_known(pattern, _SCANNED // 5, 500)

    def _subjects(self, property: str, kind: Kind | None, scan: int = 3000) -> list[str]:
        """Items that have the property, the best known first."""
        has = f"?subject wdt:{_PARENTS[0] if property == PARENT else property} ?o"
        if kind is None:
            return self._best_known(has, scan, 300)
        if not (members := self.members(kind)):
            return []
        rows = self._select(
            f"SELECT ?subject WHERE {{ VALUES ?subject {{ {_values(members)} }} "
            f"FILTER EXISTS {{ {has} }} }}"
        )
        having = {row[SUBJECT] for row in rows}
        return [member for member in members if member in having]

    def _statements(self, property: str) -> list[dict[str, str]]:
        """The statements of well-known items, each as its roles and what fills them."""
        subjects = self._best_known(f"?subject wdt:{property} ?o", _SCANNED // 5, 800)
        if not subjects:
            return []
        roles: dict[str, dict[str, str]] = {}
        for row in self._select(
            f"SELECT ?subject ?s ?p ?o WHERE {{ VALUES ?subject {{ {_values(subjects)} }} "
            f"?subject p:{property} ?s . ?s ?p ?o }} LIMIT {_SCANNED}"
        ):
            statement = roles.setdefault(row["s"], {SUBJECT: row[SUBJECT]})
            role = row["p"].removeprefix(terms.PREFIXES["pq"])
            role = VALUE if role == terms.PREFIXES["ps"] + property else role
            for key in (role, YEAR) if role in _DATED_BY else (role,):
                statement[key] = min(row["o"], statement.get(key, row["o"]))
        fame = {subject: n for n, subject in enumerate(subjects)}
        ordered = sorted(roles, key=lambda s: (fame[roles[s][SUBJECT]], s))
        return [roles[s] for s in ordered if VALUE in roles[s]]

    def _qualified(self, property: str, roles: frozenset[str]) -> list[dict[str, str]]:
        return [row for row in self.statements(property) if roles <= row.keys()]
