"""The values that a lookup returns."""

from dataclasses import dataclass
from enum import StrEnum


class Origin(StrEnum):
    """Where a sense's sememes come from."""

    PREDICTED = "predicted"
    ANNOTATED = "annotated"
    HOWNET = "hownet"
    CORRECTED = "corrected"
    MODEL_LABELLED = "model-labelled"


@dataclass(frozen=True, slots=True)
class Sememe:
    """One unit of a meaning. `name` is HowNet's, like "human|人"; `confidence` is 0 to 1."""

    name: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Sense:
    """One meaning, shared by its words in every language, with its sememes, best first.

    `id` is a WordNet 3.0 offset and part of speech ("10193967-n"). Senses from elsewhere
    have a name in place of the offset, and the part of speech "x" if WordNet's don't fit.
    """

    id: str
    origin: Origin
    sememes: tuple[Sememe, ...]

    @property
    def pos(self) -> str:
        return self.id[-1]

    def similarity(self, other: "Sense") -> float:
        """The overlap of the sememes, weighted by confidence (Dice's coefficient), 0 to 1."""
        mine = {sememe.name: sememe.confidence for sememe in self.sememes}
        shared = sum(min(mine.get(s.name, 0.0), s.confidence) for s in other.sememes)
        total = sum(sememe.confidence for sememe in self.sememes + other.sememes)
        return min(1.0, 2 * shared / total) if shared else 0.0


@dataclass(frozen=True, slots=True)
class Term:
    """A word or a multi-word term, found at `start:end` of a text. Unknown ones lack senses."""

    text: str
    start: int
    end: int
    senses: tuple[Sense, ...]
