"""What the KB says of the items that a name may denote, in one query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kbqa.wikidata.kb import KnowledgeBase, Term
from kbqa.wikidata.name_rules import popularity
from query_graph import terms

# Where a dump keeps an item's counts. The query services move them to the item.
_DATA_NODE = "https://www.wikidata.org/wiki/Special:EntityData/"


@dataclass(slots=True)
class Item:
    id: str
    label: str = ""
    description: str = ""
    sitelinks: int = 0  # Estimated, where the KB lacks the count.
    classes: list[str] = field(default_factory=list)
    is_class: bool = False


def label_languages(lang: str) -> tuple[str, ...]:
    """The languages to take a label from, best first."""
    return tuple(dict.fromkeys((lang, lang.partition("-")[0], "mul", "en")))


def entity_id(term: Term) -> str | None:
    id = term.value.removeprefix(terms.ENTITY)
    return id if term.kind == "iri" and terms.ID.fullmatch(id) else None


def describe(kb: KnowledgeBase, ids: Iterable[str], lang: str) -> dict[str, Item]:
    """The items among `ids` that the KB knows. A merged id gives the item that it redirects to."""
    items, redirects = _read(kb, ids, lang)
    heirs = items | _read(kb, (id for id in redirects.values() if id not in items), lang)[0]
    return items | {old: heirs[new] for old, new in redirects.items() if new in heirs}


def _read(
    kb: KnowledgeBase, ids: Iterable[str], lang: str
) -> tuple[dict[str, Item], dict[str, str]]:
    wanted, languages = sorted(set(ids)), label_languages(lang)
    rows = kb.select(_query(wanted, languages)) if wanted else []
    # Worst language first, so that a better one overwrites it.
    rank = {code: -n for n, code in enumerate(languages)}
    rows.sort(key=lambda row: rank.get((row.get("label") or row.get("about") or row["i"]).lang, 0))
    items: dict[str, Item] = {}
    redirects, sizes = {}, {}
    for row in rows:
        id = row["i"].value.rpartition("/")[2]
        item = items.setdefault(id, Item(id, label=id))
        if "label" in row:
            item.label = row["label"].value
        elif "about" in row:
            item.description = row["about"].value
        elif "links" in row:
            item.sitelinks = int(float(row["links"].value))
        elif "size" in row:
            sizes[id] = float(row["size"].value)
        elif "class" in row and (cls := entity_id(row["class"])):
            item.classes.append(cls)
        elif "parent" in row:
            item.is_class = True
        elif "heir" in row and (heir := entity_id(row["heir"])):
            redirects[id] = heir
    counted = {row["i"].value.rpartition("/")[2] for row in rows if "links" in row}
    for id in sizes.keys() - counted:
        items[id].sitelinks = round(popularity(None, sizes[id], incoming=0))
    return {id: item for id, item in items.items() if id not in redirects}, redirects


def _query(ids: Sequence[str], languages: Sequence[str]) -> str:
    values = f"VALUES ?i {{ {' '.join(map(terms.item, ids))} }}"
    codes = ", ".join(map(terms.language, languages))
    facts = (
        f"?i rdfs:label ?label FILTER(LANG(?label) IN ({codes}))",
        f"?i schema:description ?about FILTER(LANG(?about) IN ({codes}))",
        "?i wdt:P31 ?class",
        "?i wdt:P279 ?parent",
        "?i owl:sameAs ?heir",
    )
    nodes = " ".join(f"wd:{id} data:{id}" for id in ids)
    groups = [f"{values} {fact}" for fact in facts]
    for count in ("sitelinks ?links", "statements ?size"):
        groups.append(f"VALUES ?i {{ {nodes} }} ?i wikibase:{count}")
    union = "\nUNION ".join(f"{{ {group} }}" for group in groups)
    select = f"SELECT ?i ?label ?about ?links ?size ?class ?parent ?heir WHERE {{\n{union}\n}}"
    return f"PREFIX data: <{_DATA_NODE}>\n{terms.with_prefixes(select)}"
