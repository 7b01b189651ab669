"""Training questions for the parts of the grammar that public question sets lack.

A compositional grammar words real facts of a KB with a model-written phrasebook (`data/`).
"""

from kbqa.training.synthetic.foreign import foreign_examples
from kbqa.training.synthetic.generator import synthetic_examples

__all__ = ["foreign_examples", "synthetic_examples"]
