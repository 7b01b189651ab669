"""Query graphs: the readings of a question, their SPARQL, and their generator."""
