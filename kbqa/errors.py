"""The errors that users see. Each message is one line, and says what to do."""


class KBQAError(Exception):
    """The base of every error that kbqa raises on purpose."""


class QuestionError(KBQAError):
    """The question is empty or too long."""


class KBError(KBQAError):
    """The knowledge base is missing or broken, or failed to answer."""


class ModelError(KBQAError):
    """The encoder, the sememe KB or the ranker's weights can't be loaded."""


class InputError(KBQAError):
    """A file or setting that the user named can't be used."""
