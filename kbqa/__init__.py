"""Question answering over Wikidata."""
