"""The `sample` KB: a small graph in Wikidata's RDF model, built from the tables in data/."""

from collections.abc import Iterable

from pyoxigraph import Quad

from kbqa.wikidata.sample.rdf import quads
from kbqa.wikidata.sample.tables import packaged_tables, read_entities


def triples() -> Iterable[Quad]:
    """The whole sample, in the default graph."""
    return quads(read_entities(packaged_tables()))
