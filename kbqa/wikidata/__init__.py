"""Knowledge bases in Wikidata's RDF model."""
