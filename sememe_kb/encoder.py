"""A frozen multilingual text encoder that runs in int8, without torch."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import onnxruntime
import sentencepiece
from numpy.typing import NDArray

from sememe_kb.encoder_files import prepared_files
from sememe_kb.errors import SememeKBError

Floats = NDArray[np.float32]

WIDTH = 384
MAX_PIECES = 510  # The model has 512 positions, with the start and end marks.
PIECES_PER_BATCH = 512
START, END, UNKNOWN = 0, 2, 3
FATAL = 4
SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Encoding:
    """A text's word pieces: `vectors` is (pieces, 768), and `offsets` slices the text."""

    vectors: Floats
    offsets: tuple[tuple[int, int], ...]


def unit_rows(rows: Floats) -> Floats:
    """Scale each row to length 1. Rows of zeros stay zeros."""
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
    return scaled


class Encoder:
    """Each piece's vector is hidden layer 4 followed by the last layer."""

    def __init__(self, model: Path, pieces: Path, threads: int = 1) -> None:
        self._folder = model.parent
        # The vocabulary is slow to load and frees the GIL, so the caller can get on meanwhile.
        loader = ThreadPoolExecutor(1)
        self._pieces = loader.submit(sentencepiece.SentencePieceProcessor, model_file=str(pieces))
        loader.shutdown(wait=False)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = FATAL  # A failure is raised, and need not be printed too.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base class.
            raise self._damaged() from error

    @classmethod
    def load(cls, threads: int = 1) -> Self:
        """Load from the cache. The first call on a machine downloads and prepares the model."""
        return cls(*prepared_files(), threads)

    def encode(self, text: str) -> Encoding:
        """Encode one text in a pass of its own, so that the result depends on nothing else."""
        ids, offsets = self.tokenise(text)
        windows = [
            self._run([ids[start : start + MAX_PIECES]])[0, 1:-1]
            for start in range(0, max(len(ids), 1), MAX_PIECES)
        ]
        return Encoding(np.concatenate(windows), offsets)

    def embed(self, texts: Sequence[str]) -> Floats:
        """Normalised sentence vectors, (texts, 384): the mean of the last layer."""
        means = np.zeros((len(texts), WIDTH), np.float32)
        for index, vectors in self.encode_batched(texts):
            means[index] = vectors[:, WIDTH:].mean(axis=0)
        return unit_rows(means)

    def encode_batched(self, texts: Sequence[str]) -> Iterator[tuple[int, Floats]]:
        """Yield each text's index and vectors, with the start and end marks, in any order.

        Texts are cut at 510 pieces. Int8 vectors vary a little with the rest of their batch.
        """
        by_length: defaultdict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for index, text in enumerate(texts):
            ids = self.tokenise(text)[0][:MAX_PIECES]
            by_length[len(ids)].append((index, ids))
        for length, group in by_length.items():
            size = max(1, PIECES_PER_BATCH // (length + 2))
            for start in range(0, len(group), size):
                indices, batch = zip(*group[start : start + size], strict=True)
                yield from zip(indices, self._run(batch), strict=True)

    def tokenise(self, text: str) -> tuple[list[int], tuple[tuple[int, int], ...]]:
        """The model's piece ids, and each piece's characters without the space before it."""
        text = SURROGATE.sub("\ufffd", text)
        if error := self._pieces.exception():
            raise self._damaged() from error
        pieces = self._pieces.result().encode(text, return_type="offset_mapping")
        # The model's vocabulary is SentencePiece's, moved up by one.
        ids = [piece + 1 if piece else UNKNOWN for piece in pieces["ids"]]
        offsets = tuple((end - len(text[at:end].lstrip()), end) for at, end in pieces["offsets"])
        return ids, offsets

    def _run(self, batch: Sequence[list[int]]) -> Floats:
        ids = np.array([[START, *row, END] for row in batch], np.int64)
        vectors: Floats = self._session.run(None, {"ids": ids})[0]
        return vectors

    def _damaged(self) -> SememeKBError:
        return SememeKBError(
            f"The cached text encoder is damaged. Delete {self._folder} to rebuild it."
        )
