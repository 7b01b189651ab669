"""Readers of the public question sets."""
