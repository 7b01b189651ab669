"""Reading SPARQL results in the standard JSON format, which both back ends receive."""

from typing import Any

from kbqa.wikidata.kb import Row, Term

_XSD_STRING = "http://www.w3.org/2001/XMLSchema#string"
_LANG_STRING = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString"
_KINDS = {"uri": "iri", "literal": "literal", "typed-literal": "literal", "bnode": "blank"}


def read_rows(document: Any) -> list[Row]:
    """The rows of a decoded results document. Anything else is a `ValueError`."""
    try:
        return [
            {variable: _term(value) for variable, value in binding.items()}
            for binding in document["results"]["bindings"]
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("not a SPARQL result") from error


def _term(value: dict[str, str]) -> Term:
    datatype = value.get("datatype", "")
    if datatype in (_XSD_STRING, _LANG_STRING):  # Only some engines spell these out.
        datatype = ""
    fields = (_KINDS[value["type"]], value["value"], datatype, value.get("xml:lang", ""))
    return tuple.__new__(Term, fields)  # Twice as quick as `Term(...)`.
