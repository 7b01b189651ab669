"""The `sample` KB: a small graph in Wikidata's RDF model, built from the tables in data/."""

from collections.abc import Iterable
from importlib.resources import files

from pyoxigraph import Quad

from kbqa.wikidata.sample.rdf import quads
from kbqa.wikidata.sample.tables import read_entities


def triples() -> Iterable[Quad]:
    """The whole sample, in the default graph."""
    tables = sorted((files(__name__) / "data").iterdir(), key=lambda path: path.name)
    return quads(read_entities(path.read_text(encoding="utf-8") for path in tables))
