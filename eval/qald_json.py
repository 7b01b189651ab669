"""A run's answers as QALD JSON, the layout that GERBIL takes."""

from collections.abc import Iterable
from typing import Any

from eval.trial import Trial
from query_graph.terms import ENTITY, PREFIXES

_XSD = PREFIXES["xsd"]


def to_qald(name: str, trials: Iterable[Trial]) -> dict[str, Any]:
    return {"dataset": {"id": name}, "questions": [_question(trial) for trial in trials]}


def _question(trial: Trial) -> dict[str, Any]:
    case, sparql = trial.case, trial.result["sparql"]
    return {
        "id": case.id,
        "question": [{"language": case.lang or "en", "string": case.question}],
        "query": {"sparql": sparql} if sparql else {},
        "answers": [_results(trial.result["answers"])],
    }


def _results(answers: list[dict[str, Any]]) -> dict[str, Any]:
    match answers:
        case [{"kind": "boolean", "value": value}]:
            return {"head": {}, "boolean": value}
    bindings = [{"x": _term(answer["kind"], str(answer["value"]))} for answer in answers]
    return {"head": {"vars": ["x"]}, "results": {"bindings": bindings}}


def _term(kind: str, value: str) -> dict[str, str]:
    match kind:
        case "item":
            return {"type": "uri", "value": ENTITY + value}
        case "date":  # Padded, as in Wikidata's RDF.
            day = value + "-01" * (2 - value.lstrip("-").count("-"))
            return {"type": "literal", "datatype": f"{_XSD}dateTime", "value": f"{day}T00:00:00Z"}
        case "number":
            datatype = "double" if "e" in value else "decimal"
            return {"type": "literal", "datatype": _XSD + datatype, "value": value}
    return {"type": "literal", "value": value}
