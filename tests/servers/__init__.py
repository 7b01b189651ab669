"""Real SPARQL engines on loopback, and a server in front of them that plays Wikidata."""
