"""Sememes for a new word or definition, in any of the encoder's languages, without torch."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from sememe_kb.atomic import replacing
from sememe_kb.encoder import WIDTH, Encoder, Floats, unit_rows
from sememe_kb.errors import SememeKBError
from sememe_kb.senses import Sememe

PACKAGED_MODEL = Path(__file__).parent / "data" / "text-model.safetensors"
FORMAT = 1
LAYERS = ("hidden.weight", "hidden.bias", "output.weight", "output.bias")
LONGEST_TEXT = 1000
THRESHOLD = 0.25


def entry_text(words: str, definition: str) -> str:
    """An entry as the encoder reads it. Either part may be empty."""
    return ": ".join(filter(None, (words, definition)))


def text_features(means: Floats) -> Floats:
    """From (texts, 2, 384), the means of the early and the last layer, to the model's input."""
    features: Floats = unit_rows(means).reshape(len(means), -1) * np.float32(WIDTH**0.5)
    return features


@dataclass(frozen=True)
class TextModel:
    """A perceptron with one hidden layer, from a text's mean vectors to sememe probabilities."""

    sememe_names: tuple[str, ...]
    weights: dict[str, Floats]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with safe_open(path, framework="numpy") as file:
                about = json.loads(file.metadata()["text-model"])
                if about["format"] != FORMAT:
                    raise ValueError(f"format {about['format']}, not {FORMAT}")
                weights = {name: file.get_tensor(name).astype(np.float32) for name in LAYERS}
                return cls(tuple(about["sememes"]), weights)
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise SememeKBError(
                f"Could not read the text model {path} ({error}). `kbqa sememes train` makes one."
            ) from error

    def save(self, path: Path) -> None:
        about = json.dumps({"format": FORMAT, "sememes": self.sememe_names})
        halves = {name: self.weights[name].astype(np.float16) for name in LAYERS}
        with replacing(path) as draft:
            draft.write_bytes(save(halves, {"text-model": about}))

    def probabilities(self, features: Floats) -> Floats:
        first, first_bias, second, second_bias = (self.weights[name] for name in LAYERS)
        logits = (features @ first.T + first_bias).clip(min=0) @ second.T + second_bias
        sigmoid: Floats = np.exp(-np.logaddexp(0, -logits))
        return sigmoid


class TextPredictor:
    """Predicts the sememes of what the KB doesn't hold."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, encoder: Encoder | None = None
    ) -> None:
        self._model = TextModel.load(Path(model or PACKAGED_MODEL))
        self._encoder = encoder

    def predict(
        self, word: str = "", definition: str = "", *, top: int | None = None
    ) -> tuple[Sememe, ...]:
        """The likely sememes, best first and at least one; or else exactly the `top` best."""
        text = entry_text(word.strip(), definition.strip())
        if len(text) > LONGEST_TEXT:
            raise SememeKBError(f"The text is over {LONGEST_TEXT:,} characters long. Shorten it.")
        if not any(map(str.isalnum, text)):
            raise SememeKBError("There is nothing to predict from. Give a word or a definition.")
        if top is not None and top < 1:
            raise SememeKBError(f"Ask for at least one sememe, not {top}.")
        self._encoder = self._encoder or Encoder.load()
        ((_, vectors),) = self._encoder.encode_batched([text])
        scores = self._model.probabilities(text_features(vectors.mean(axis=0).reshape(1, 2, -1)))[0]
        best = np.argsort(-scores, kind="stable")[: top or max(1, np.sum(scores > THRESHOLD))]
        return tuple(Sememe(self._model.sememe_names[i], round(float(scores[i]), 2)) for i in best)
