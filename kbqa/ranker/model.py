"""A trained model on disk: three ONNX graphs, the properties' vectors, and one JSON file."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from kbqa.errors import ModelError
from kbqa.ranker.decision import Decision
from kbqa.ranker.vocabulary import Channels, Vocabulary
from kbqa.wikidata.properties import Property
from query_graph.branches import Branch, Use
from query_graph.graph import Hop
from query_graph.schema import Datatype

FORMAT_VERSION = 1
PACKAGED = Path(__file__).with_name("weights")
MANIFEST = "model.json"
_VECTORS = "properties.safetensors"

Vectors = dict[str, NDArray[np.float16]]


@dataclass(frozen=True, slots=True)
class Model:
    folder: Path
    channels: Channels
    vocabulary: Vocabulary
    property_vectors: Vectors
    decision: Decision

    @classmethod
    def load(cls, folder: str | Path | None = None) -> "Model":
        """From `folder`, else from KBQA_MODEL, else the packaged one."""
        folder = Path(folder or os.environ.get("KBQA_MODEL") or PACKAGED)
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if (version := manifest["format_version"]) != FORMAT_VERSION:
                raise ModelError(f"the model in {folder} has format {version}; upgrade kbqa")
            vectors = load_file(folder / _VECTORS)
            ids = (f"P{number}" for number in vectors["ids"])
            return cls(
                folder,
                Channels(manifest["channels"]),
                _vocabulary(manifest["vocabulary"]),
                dict(zip(ids, vectors["vectors"], strict=True)),
                Decision(**manifest["decision"]),
            )
        except ModelError:
            raise
        except Exception as error:  # Neither safetensors nor ONNX Runtime has a narrower base.
            raise _unusable(folder, error) from error

    @property
    def fingerprint(self) -> str:
        """Tells one trained model from another."""
        try:
            return hashlib.sha256((self.folder / "relations.onnx").read_bytes()).hexdigest()
        except OSError as error:
            raise _unusable(self.folder, error) from error

    def save(self) -> None:
        """Writes all but the ONNX graphs."""
        ids = np.array([int(id[1:]) for id in self.property_vectors], np.int32)
        vectors = np.stack(list(self.property_vectors.values()))
        (self.folder / _VECTORS).write_bytes(save({"ids": ids, "vectors": vectors}))
        manifest = {
            "format_version": FORMAT_VERSION,
            "channels": self.channels,
            "decision": asdict(self.decision),
            "vocabulary": asdict(self.vocabulary),
        }
        text = json.dumps(manifest, ensure_ascii=False, separators=(",", ":"))
        (self.folder / MANIFEST).write_text(text + "\n", encoding="utf-8")

    def session(self, name: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The graphs are too small to gain from more.
        try:
            return onnxruntime.InferenceSession(self.folder / f"{name}.onnx", options)
        except Exception as error:
            raise _unusable(self.folder, error) from error


def _unusable(folder: Path, error: Exception) -> ModelError:
    cause = str(error).partition("\n")[0]
    return ModelError(f"no usable model in {folder} ({cause}); name a folder from `kbqa train`")


def _vocabulary(saved: dict[str, Any]) -> Vocabulary:
    return Vocabulary(
        tuple(Property(p["id"], Datatype(p["datatype"]), p["label"]) for p in saved["properties"]),
        tuple(Hop(**hop) for hop in saved["hops"]),
        tuple(saved["sememes"]),
        tuple(saved["profile_tokens"]),
        tuple(
            Branch(branch["anchor"], Use(branch["use"]), tuple(Hop(**h) for h in branch["path"]))
            for branch in saved["implied"]
        ),
        saved["implied_labels"],
        tuple(saved["common_words"]),
        saved["memory"],
    )
