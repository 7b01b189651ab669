"""The paper's procedure with our model: eager torch, no beam, and one query for each candidate."""

import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
import onnx
import torch
from onnxruntime import InferenceSession
from torch import nn
from transformers import BertModel

from benchmarks.speed_processes import cores
from kbqa.errors import KBError
from kbqa.linking.question import Question
from kbqa.ranker.model import Model
from kbqa.reader import Reader
from kbqa.training.ranker_net import RankerNet, RelationNet
from kbqa.training.tagger_net import TaggerNet
from kbqa.wikidata.execution import execute, probe
from kbqa.wikidata.kb import KnowledgeBase
from query_graph import generator, stages
from query_graph.graph import QueryGraph
from sememe_kb import SememeKB
from sememe_kb.encoder import Encoder
from sememe_kb.encoder_export import TokenVectors
from sememe_kb.encoder_files import MODEL, REVISION

_LSTM_GATES = [0, 2, 3, 1]  # ONNX orders them i, o, f, c, and torch i, f, c, o.


class Attempt(NamedTuple):
    seconds: float
    queries: int
    is_finished: bool


class Baseline:
    """Links and proposes as kbqa does. Each stage then extends every graph that has a result."""

    def __init__(self, kb: KnowledgeBase, folder: Path | None) -> None:
        torch.set_num_threads(cores())
        model = Model.load(folder)
        eager = _EagerModel(*(getattr(model, field.name) for field in fields(model)))
        self._reader = Reader(kb, eager, _eager_encoder(), SememeKB.open())

    def attempt(self, question: str, limit: float) -> Attempt:
        """Gives up after `limit` seconds, which is then a lower bound on its time."""
        kb, schema = self._reader.kb, self._reader.relations

        @cache
        def has_result(graph: QueryGraph) -> bool:
            # A query is never cut short: it would run on, and slow the next question.
            if time.perf_counter() - started > limit:
                raise _OutOfTime
            with suppress(KBError):
                return probe(kb, [graph], schema)[0]
            return False

        with _without_beam(has_result):
            started = time.perf_counter()
            with suppress(_OutOfTime, KBError):
                readings = self._reader.read(Question.parse(question), "en").readings
                if found := [each.graph for each in readings if has_result(each.graph)]:
                    execute(kb, found[0], schema)
            seconds = time.perf_counter() - started
        return Attempt(min(seconds, limit), has_result.cache_info().currsize, seconds < limit)


class _OutOfTime(Exception):
    pass


@contextmanager
def _without_beam(has_result: Callable[[QueryGraph], bool]) -> Iterator[None]:
    """Within this, only the KB prunes the generator's candidates."""

    def grounded(stage: Callable[..., QueryGraph | None]) -> Callable[..., QueryGraph | None]:
        def checked(*arguments: object) -> QueryGraph | None:
            graph = stage(*arguments)
            return graph if graph and (not graph.chain or has_result(graph)) else None

        return checked

    names = ["core_chain", *(name for name in vars(stages) if name.startswith("add_"))]
    replacements: dict[str, Any] = {name: grounded(getattr(stages, name)) for name in names}
    with (
        mock.patch.multiple(stages, **replacements),
        mock.patch.multiple(generator, BEAM=sys.maxsize, MARGIN=math.inf),
    ):
        yield


class _EagerSession:
    """Stands in for an ONNX session. Its first result must agree with that session's."""

    def __init__(self, module: nn.Module, session: InferenceSession, min_cosine: float) -> None:
        self._module, self._session, self._min_cosine = module.eval(), session, min_cosine
        self._is_checked = False
        self.get_inputs, self.get_outputs = session.get_inputs, session.get_outputs

    def run(self, names: Sequence[str] | None, arrays: Mapping[str, Any]) -> list[Any]:
        with torch.inference_mode():
            outputs = self._module(**{name: torch.as_tensor(a) for name, a in arrays.items()})
        results = [each.numpy() for each in (outputs if isinstance(outputs, tuple) else [outputs])]
        if not self._is_checked:
            for ours, theirs in zip(results, self._session.run(names, arrays), strict=True):
                lengths = np.linalg.norm(ours) * np.linalg.norm(theirs)
                if np.vdot(ours, theirs) < self._min_cosine * lengths:
                    sys.exit(f"error: {type(self._module).__name__} differs from its ONNX graph")
            self._is_checked = True
        return results


class _EagerModel(Model):
    def session(self, name: str) -> Any:
        builders: dict[str, Callable[[], nn.Module]] = {
            "tagger": TaggerNet,
            "relations": lambda: RelationNet(self.vocabulary),
            "ranker": lambda: RankerNet(self.vocabulary, self.channels),
        }
        module = builders[name]()
        module.load_state_dict(dict(_weights(self.folder / f"{name}.onnx", module)), strict=False)
        return _EagerSession(module, super().session(name), min_cosine=0.999)


def _eager_encoder() -> Encoder:
    encoder = Encoder.load()
    bert = BertModel.from_pretrained(MODEL, revision=REVISION, attn_implementation="eager")
    encoder._session = _EagerSession(TokenVectors(bert), encoder._session, min_cosine=0.95)
    return encoder


def _weights(path: Path, module: nn.Module) -> Iterator[tuple[str, torch.Tensor]]:
    """Undoes the export, which renames the matrices that it transposes or reorders."""
    graph, state = onnx.load(path).graph, module.state_dict()
    saved = {w.name: torch.tensor(onnx.numpy_helper.to_array(w)) for w in graph.initializer}
    yield from saved.items()
    for node in graph.node:
        if node.op_type not in ("MatMul", "LSTM") or node.input[1] not in saved:
            continue
        layer = node.name.split("/")[-2]
        if node.op_type == "LSTM":
            inputs, states, biases = (saved[name] for name in node.input[1:4])
            kinds = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            for kind, both in zip(kinds, (inputs, states, *biases.chunk(2, 1)), strict=True):
                for suffix, one in zip(("l0", "l0_reverse"), both, strict=False):
                    gates = one.unflatten(0, (4, -1))[_LSTM_GATES]
                    yield f"{layer}.{kind}_{suffix}", gates.flatten(0, 1)
        else:
            matrix = saved[node.input[1]].T
            for name, parameter in state.items():
                if f".{name}".endswith(f".{layer}.weight") and parameter.shape == matrix.shape:
                    yield name, matrix
