"""A KB's properties: their labels, aliases and datatypes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from kbqa.wikidata.items import entity_id
from kbqa.wikidata.kb import KnowledgeBase
from query_graph import terms
from query_graph.schema import Datatype

_DATATYPES = {
    "WikibaseItem": Datatype.ITEM,
    "Time": Datatype.TIME,
    "Quantity": Datatype.QUANTITY,
    "String": Datatype.TEXT,
    "Monolingualtext": Datatype.TEXT,
    "Url": Datatype.TEXT,
    "GlobeCoordinate": Datatype.TEXT,
}


@dataclass(frozen=True, slots=True)
class Property:
    id: str
    datatype: Datatype
    label: str
    aliases: tuple[str, ...] = ()


def read_properties(kb: KnowledgeBase, also: Iterable[str] = ()) -> list[Property]:
    """The properties that people ask about, in English.

    Three in four of Wikidata's are ids in other databases. Those, and the media files, are read
    only if they are in `also`.
    """
    kinds = " ".join(f"wikibase:{kind}" for kind in _DATATYPES)
    choices = [f"VALUES ?type {{ {kinds} }}"]
    if extra := " ".join(map(terms.item, sorted(also))):
        choices.append(f"VALUES ?p {{ {extra} }}")
    union = " UNION ".join(
        f"{{ {choice} ?p wikibase:propertyType ?type ; {link} {name} "
        f'FILTER(LANG({name}) IN ("en", "mul")) }}'
        for choice in choices
        for link, name in (("rdfs:label", "?label"), ("skos:altLabel", "?alias"))
    )
    rows = kb.select(terms.with_prefixes(f"SELECT ?p ?type ?label ?alias WHERE {{ {union} }}"))
    labels: dict[str, tuple[Datatype, str]] = {}
    aliases = defaultdict(set)
    for row in rows:
        if not (id := entity_id(row["p"])):
            continue
        if "alias" in row:
            aliases[id].add(row["alias"].value)
        elif row["label"].lang == "en" or id not in labels:
            datatype = _DATATYPES.get(row["type"].value.rpartition("#")[2], Datatype.TEXT)
            labels[id] = datatype, row["label"].value
    ids = sorted(labels, key=lambda id: int(id[1:]))
    return [Property(id, *labels[id], tuple(sorted(aliases[id]))) for id in ids]
