"""One request to each service, whose right answer on the sample is known."""

from query_graph.terms import ENTITY, with_prefixes

CAPITAL = with_prefixes("SELECT ?x WHERE { wd:Q142 wdt:P36 ?x }")


def finds_paris(kb, service="v1"):
    if service == "api":
        return kb.search(["paris"], "en", 5)[0][0].id == "Q90"
    return [row["x"].value for row in kb.select(CAPITAL)] == [ENTITY + "Q90"]
