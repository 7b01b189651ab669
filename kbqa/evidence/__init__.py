"""The statements behind an answer."""
