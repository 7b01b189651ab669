"""The double-channel ranker."""
