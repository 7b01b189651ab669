"""Training the tagger and the ranker. Needs the `train` extra."""
