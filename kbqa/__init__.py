"""Question answering over Wikidata.

>>> from kbqa import KBQA
>>> KBQA(kb="sample").ask("Who was US president in 1971?").answers[0].label
'Richard Nixon'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from kbqa.errors import InputError, KBError, KBQAError, ModelError, QuestionError
from kbqa.result import Answer, Entity, Explanation, Result, Statement, Status

if TYPE_CHECKING:
    from kbqa.answerer import KBQA
    from kbqa.conversation.conversation import Conversation

__all__ = [
    "KBQA",
    "Answer",
    "Conversation",
    "Entity",
    "Explanation",
    "InputError",
    "KBError",
    "KBQAError",
    "ModelError",
    "QuestionError",
    "Result",
    "Statement",
    "Status",
]

_LATE = {"KBQA": "kbqa.answerer", "Conversation": "kbqa.conversation.conversation"}

if not TYPE_CHECKING:  # A type checker would take any misspelt name for one of these.

    def __getattr__(name: str) -> type:
        """Loads NumPy and ONNX Runtime only for those who ask questions."""
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LATE[name]), name)


def __dir__() -> list[str]:
    return __all__
