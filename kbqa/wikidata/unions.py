"""Several SELECT queries as one, to save round trips."""

import re
from collections.abc import Sequence

from query_graph.terms import with_prefixes

_DECLARATION = re.compile(r"^PREFIX .*\n", re.MULTILINE)


def united(queries: Sequence[str]) -> str:
    """All the queries' rows, in any order. Their columns must tell them apart."""
    if len(queries) == 1:
        return queries[0]
    union = "\nUNION ".join(f"{{ {without_prefixes(query)} }}" for query in queries)
    return with_prefixes(f"SELECT * WHERE {{\n{union}\n}}")


def renamed(query: str, variable: str, new_name: str) -> str:
    return re.sub(rf"{re.escape(variable)}\b", new_name, query)


def without_prefixes(query: str) -> str:
    return _DECLARATION.sub("", query)
