"""The system under test: kbqa as users run it, with its candidate readings left in view."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import Any

from eval.cases import Case
from eval.shuffled import ShuffledLexicon
from kbqa.answerer import KBQA
from kbqa.errors import InputError, QuestionError
from kbqa.ranker.model import MANIFEST, Model
from kbqa.ranker.parse import Parse
from kbqa.reader import Reader
from kbqa.result import Result, Status
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.embedded import EmbeddedKB
from sememe_kb import SememeKB
from sememe_kb.encoder import Encoder

_MODEL_SUFFIXES = (".onnx", ".safetensors")


class _WatchedReader(Reader):
    last: Parse | None = None

    def read(self, *args: Any, **kwargs: Any) -> Parse:
        self.last = super().read(*args, **kwargs)
        return self.last


class System:
    """For one thread. `channels` is what the model must have been trained as.

    `shuffle` is a seed with which to shuffle the lexicon's sememes among its words.
    """

    def __init__(
        self,
        kb: str | Path | None = None,
        model: str | Path | None = None,
        channels: str | None = None,
        shuffle: int | None = None,
    ) -> None:
        trained = Model.load(model)
        if channels and channels != trained.channels:
            raise InputError(
                f"the model in {trained.folder} was trained as {trained.channels}, not {channels}; "
                f"make one with `kbqa train --channels {channels} -o FOLDER` and pass it as --model"
            )
        opened, lexicon = open_kb(kb), SememeKB.open()
        # Whatever the answers depend on. A remote KB can't say when it has changed.
        self.identity = {
            "kbqa": version("kbqa"),
            "kb": opened.name,
            "kb_fingerprint": opened.fingerprint if isinstance(opened, EmbeddedKB) else None,
            "model": _digest(*_model_files(trained)),
            "channels": trained.channels.value,
            "sememes": _digest(lexicon.path),
            "shuffle_seed": shuffle,
        }
        if shuffle is not None:
            lexicon = ShuffledLexicon(lexicon, shuffle)
        self.reader = _WatchedReader(opened, trained, Encoder.load(), lexicon)
        self._answerer = KBQA.from_reader(self.reader)

    def ask(self, case: Case) -> tuple[Result, Parse | None]:
        """Only the question's text and language reach the answerer."""
        self.reader.last = None
        try:
            return self._answerer.ask(case.question, case.lang), self.reader.last
        except QuestionError as error:
            return Result(case.question, Status.ERROR, self._answerer.kb, reason=str(error)), None


def _model_files(model: Model) -> list[Path]:
    weights = (path for path in model.folder.iterdir() if path.suffix in _MODEL_SUFFIXES)
    return [model.folder / MANIFEST, *sorted(weights)]


def _digest(*paths: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]
