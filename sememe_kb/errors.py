"""The one exception that this package raises on purpose."""


class SememeKBError(Exception):
    """A failure that the user can act on. The message is one line, and says what to do."""
