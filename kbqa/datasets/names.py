"""What the KB calls the items of the gold queries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kbqa.wikidata.kb import KnowledgeBase
from query_graph import terms

_BATCH = 400
_QUERY = """SELECT ?item ?name WHERE {{
  VALUES ?item {{ {items} }}
  ?item {predicate} ?name .
  FILTER(LANG(?name) IN ("en", "mul"))
}}"""


@dataclass(frozen=True, slots=True)
class Names:
    label: str = ""  # Empty if the KB lacks the item.
    aliases: tuple[str, ...] = ()
    demonyms: tuple[str, ...] = ()


def english_names(kb: KnowledgeBase, items: Iterable[str]) -> dict[str, Names]:
    """The names of those items that have any."""
    ids = sorted(set(items))
    labels = _texts(kb, ids, "rdfs:label")
    known = list(labels)
    aliases, demonyms = _texts(kb, known, "skos:altLabel"), _texts(kb, known, "wdt:P1549")
    return {
        item: Names(label, (*others, *aliases[item]), tuple(demonyms[item]))
        for item, (label, *others) in labels.items()
    }


def _texts(kb: KnowledgeBase, ids: Sequence[str], predicate: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for first in range(0, len(ids), _BATCH):
        values = " ".join(map(terms.item, ids[first : first + _BATCH]))
        rows = kb.select(terms.with_prefixes(_QUERY.format(items=values, predicate=predicate)))
        for row in sorted(rows, key=lambda row: (row["name"].lang, row["name"].value)):
            found[row["item"].value.removeprefix(terms.ENTITY)].append(row["name"].value)
    return found
