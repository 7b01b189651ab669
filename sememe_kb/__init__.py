"""A multilingual sememe knowledge base: word → senses → sememes."""

from sememe_kb.errors import SememeKBError
from sememe_kb.kb import SememeKB
from sememe_kb.senses import Origin, Sememe, Sense, Term

__all__ = ["Origin", "Sememe", "SememeKB", "SememeKBError", "Sense", "Term"]
