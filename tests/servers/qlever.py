"""Oxigraph's results as QLever, the engine of the second query service, may write them."""

import json

_XSD = "http://www.w3.org/2001/XMLSchema#"


def respelled(query, body):
    document = json.loads(body)
    rows = document["results"]["bindings"]
    if "ORDER BY" not in query.rpartition("}")[2]:  # The standard keeps only the outermost order.
        rows.reverse()
    for term in (term for row in rows for term in row.values()):
        datatype = term.get("datatype", "").removeprefix(_XSD)
        if datatype == "integer":
            term["datatype"] = _XSD + "int"
        elif datatype == "decimal" and "." not in term["value"]:
            term["value"] += ".0"
        elif datatype.endswith("wktLiteral"):
            term["value"] = term["value"].replace("Point(", "POINT(")
    return json.dumps(document).encode()
