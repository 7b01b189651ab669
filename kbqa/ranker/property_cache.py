"""A KB's properties and their vectors, read once and then kept in the user's cache."""

import hashlib
import json
from dataclasses import astuple

from safetensors import safe_open
from safetensors.numpy import save_file

from kbqa.ranker.model import Model, Vectors
from kbqa.ranker.relations import text_vectors
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.properties import Property, read_properties
from query_graph.schema import Datatype
from sememe_kb.atomic import replacing
from sememe_kb.downloads import cache_dir
from sememe_kb.encoder import Encoder

_FORMAT_VERSION = 1


def load_properties(
    kb: KnowledgeBase, model: Model, encoder: Encoder
) -> tuple[list[Property], Vectors]:
    """Those that the model has no vector for are embedded, so a new property works at once."""
    trained = [property.id for property in model.vocabulary.properties]
    key = json.dumps([_FORMAT_VERSION, kb.fingerprint, trained, list(model.property_vectors)])
    path = cache_dir() / "properties" / f"{hashlib.sha256(key.encode()).hexdigest()}.safetensors"
    if not path.exists():
        properties = read_properties(kb, also=trained)
        new = [p for p in properties if p.id not in model.property_vectors]
        vectors = (
            dict(zip((p.id for p in new), text_vectors(new, encoder), strict=True)) if new else {}
        )
        with replacing(path) as draft:
            save_file(vectors, draft, {"properties": json.dumps(list(map(astuple, properties)))})
    with safe_open(path, "numpy") as file:
        rows = json.loads(file.metadata()["properties"])
        vectors = {id: file.get_tensor(id) for id in file.keys()}  # noqa: SIM118 (not a dict)
    properties = [
        Property(id, Datatype(kind), label, tuple(rest)) for id, kind, label, rest in rows
    ]
    return properties, model.property_vectors | vectors
