"""A KB's relations, worked out once and then kept in the user's cache."""

import numpy as np
from diskcache import Cache

from kbqa.ranker.model import Model, Vectors
from kbqa.ranker.relations import Relations, text_vectors
from kbqa.ranker.words import Words
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.properties import Property, read_properties
from sememe_kb.downloads import cache_dir
from sememe_kb.encoder import Encoder

_FOLDER = "relations-1"  # Raise the number whenever `Relations` changes.
_SIZE_LIMIT = 100 * 2**20


def load_relations(kb: KnowledgeBase, model: Model, encoder: Encoder, words: Words) -> Relations:
    vocabulary = model.vocabulary
    key = f"{kb.fingerprint} {model.fingerprint} {words.fingerprint}"
    with Cache(cache_dir() / _FOLDER, size_limit=_SIZE_LIMIT) as cache:
        relations: Relations | None = cache.get(key)
        if relations is None:
            properties = read_properties(kb, also=(p.id for p in vocabulary.properties))
            vectors = model.property_vectors | _new_vectors(properties, model, encoder, cache)
            relations = cache[key] = Relations(properties, vectors, vocabulary, words)
    return relations


def _new_vectors(
    properties: list[Property], model: Model, encoder: Encoder, cache: Cache
) -> Vectors:
    """Embeds the properties that the model has no vector for, so that a new one works at once."""
    vectors = {}
    for property in properties:
        if property.id not in model.property_vectors:
            if (vector := cache.get(key := repr(property))) is None:
                vector = cache[key] = text_vectors([property], encoder).tobytes()
            vectors[property.id] = np.frombuffer(vector, np.float16)
    return vectors
