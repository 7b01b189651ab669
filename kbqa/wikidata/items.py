"""What the KB says of the items that a name may denote, in one query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kbqa.wikidata.kb import KnowledgeBase, Term
from query_graph import terms


@dataclass(slots=True)
class Item:
    id: str
    label: str = ""
    description: str = ""
    sitelinks: int = 0
    classes: list[str] = field(default_factory=list)
    is_class: bool = False


def label_languages(lang: str) -> tuple[str, ...]:
    """The languages to take a label from, best first."""
    return tuple(dict.fromkeys((lang, "mul", "en")))


def entity_id(term: Term) -> str | None:
    id = term.value.removeprefix(terms.ENTITY)
    return id if term.kind == "iri" and terms.ID.fullmatch(id) else None


def describe(kb: KnowledgeBase, ids: Iterable[str], lang: str) -> dict[str, Item]:
    """The items among `ids` that the KB knows."""
    wanted = sorted(set(ids))
    if not wanted:
        return {}
    languages = label_languages(lang)
    rows = kb.select(_query(wanted, languages))
    # Worst language first, so that a better one overwrites it.
    rank = {code: -n for n, code in enumerate(languages)}
    rows.sort(key=lambda row: rank.get((row.get("label") or row.get("about") or row["i"]).lang, 0))
    items: dict[str, Item] = {}
    for row in rows:
        id = row["i"].value.removeprefix(terms.ENTITY)
        item = items.setdefault(id, Item(id, label=id))
        if "label" in row:
            item.label = row["label"].value
        elif "about" in row:
            item.description = row["about"].value
        elif "links" in row:
            item.sitelinks = int(float(row["links"].value))
        elif "class" in row and (cls := entity_id(row["class"])):
            item.classes.append(cls)
        elif "parent" in row:
            item.is_class = True
    return items


def _query(ids: Sequence[str], languages: Sequence[str]) -> str:
    values = f"VALUES ?i {{ {' '.join(map(terms.item, ids))} }}"
    codes = ", ".join(map(terms.language, languages))
    facts = (
        f"?i rdfs:label ?label FILTER(LANG(?label) IN ({codes}))",
        f"?i schema:description ?about FILTER(LANG(?about) IN ({codes}))",
        "?i wikibase:sitelinks ?links",
        "?i wdt:P31 ?class",
        "?i wdt:P279 ?parent",
    )
    union = "\nUNION ".join(f"{{ {values} {fact} }}" for fact in facts)
    columns = "?i ?label ?about ?links ?class ?parent"
    return terms.with_prefixes(f"SELECT {columns} WHERE {{\n{union}\n}}")
