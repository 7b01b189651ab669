"""Writes the trained modules as ONNX graphs, so that answering needs no torch."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from kbqa.ranker.ranker import RELATION_OUTPUTS
from kbqa.training.fitting import call, input_names
from kbqa.training.ranker_net import RankerNet, RelationNet, Scores
from kbqa.training.tagger_net import TaggerNet

# The axes of each input that vary: questions, words, mentions, relations, hops, and so on.
_AXES = {
    **dict.fromkeys(("vectors", "sememes"), "bt"),
    **dict.fromkeys(("owners", "evidence", "profiles"), "f"),
    **dict.fromkeys(("relation_words", "relations", "members"), "r"),
    **dict.fromkeys(("hop_relation", "hop_traits", "directions", "domains"), "h"),
    **dict.fromkeys(("property_vectors", "property_rows"), "p"),
    "matches": "btr",
    "focus": "ft",
    "word_sememes": "w",
    "priors": "sh",
}


def export(
    folder: Path,
    tagger: TaggerNet,
    relations: RelationNet,
    ranker: RankerNet,
    example: Mapping[str, Tensor],
) -> None:
    """`example` is a batch of one question."""
    with torch.no_grad():
        encoded = dict(zip(RELATION_OUTPUTS, call(relations.eval(), example), strict=True))
    tensors = {**example, **encoded}
    _export(folder / "tagger.onnx", tagger, tensors, ("spans", "readable", "languages"))
    _export(folder / "relations.onnx", relations, tensors, RELATION_OUTPUTS)
    _export(folder / "ranker.onnx", ranker, tensors, Scores._fields)


def _export(
    path: Path, module: nn.Module, tensors: Mapping[str, Tensor], outputs: Sequence[str]
) -> None:
    names = input_names(module)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer is deprecated, but only it exports an LSTM.
        torch.onnx.export(
            module.eval(),
            tuple(tensors[name] for name in names),
            path,
            input_names=names,
            output_names=list(outputs),
            dynamic_axes={name: dict(enumerate(_AXES[name])) for name in names},
            opset_version=17,
            dynamo=False,
        )
