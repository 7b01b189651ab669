"""Question answering over Wikidata.

>>> from kbqa import KBQA
>>> KBQA(kb="sample").ask("Who was US president in 1971?").answers[0].label
'Richard Nixon'
"""

from typing import TYPE_CHECKING

from kbqa.errors import InputError, KBError, KBQAError, ModelError, QuestionError
from kbqa.result import Answer, Entity, Explanation, Result, Statement, Status

if TYPE_CHECKING:
    from kbqa.answerer import KBQA

__all__ = [
    "KBQA",
    "Answer",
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


def __getattr__(name: str) -> "type[KBQA]":
    """Loads NumPy and ONNX Runtime only for those who ask questions."""
    if name != "KBQA":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kbqa.answerer import KBQA

    return KBQA
