"""Readers of the public data that the KB is grown from."""
