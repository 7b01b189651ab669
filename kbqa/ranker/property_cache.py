"""A KB's properties and their vectors, read once and then kept in the user's cache."""

import json
from dataclasses import astuple

import numpy as np
from diskcache import Cache

from kbqa.ranker.model import Model, Vectors
from kbqa.ranker.relations import text_vectors
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.properties import Property, read_properties
from query_graph.schema import Datatype
from sememe_kb.downloads import cache_dir
from sememe_kb.encoder import Encoder

_FOLDER = "properties-1"  # The number is the format's version.
_SIZE_LIMIT = 50 * 2**20


def load_properties(
    kb: KnowledgeBase, model: Model, encoder: Encoder
) -> tuple[list[Property], Vectors]:
    """Those that the model has no vector for are embedded, so a new property works at once."""
    trained = [property.id for property in model.vocabulary.properties]
    with Cache(cache_dir() / _FOLDER, size_limit=_SIZE_LIMIT) as cache:
        key = " ".join((kb.fingerprint, *trained))
        if (saved := cache.get(key)) is None:
            saved = cache[key] = json.dumps(list(map(astuple, read_properties(kb, also=trained))))
        properties = [
            Property(id, Datatype(datatype), label, tuple(aliases))
            for id, datatype, label, aliases in json.loads(saved)
        ]
        vectors = dict(model.property_vectors)
        for property in properties:
            if property.id not in vectors:
                if (vector := cache.get(key := repr(property))) is None:
                    vector = cache[key] = text_vectors([property], encoder).tobytes()
                vectors[property.id] = np.frombuffer(vector, np.float16)
    return properties, vectors
