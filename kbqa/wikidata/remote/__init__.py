"""Knowledge bases behind HTTP: live Wikidata, and private SPARQL endpoints."""
