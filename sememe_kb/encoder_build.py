"""Bind weights to the packaged graph and quantise it: `python -m ... WEIGHTS TARGET`.

This takes 3 GB for a few seconds, so it runs as a process of its own.
"""

import sys
import tempfile
from pathlib import Path

import onnx
import onnxruntime
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors import safe_open

from sememe_kb.encoder_files import GRAPH


def build(weights: Path, target: Path) -> None:
    model = onnx.load(GRAPH)
    with safe_open(weights, framework="numpy") as tensors:
        for slot in model.graph.initializer:
            tensor = tensors.get_tensor(slot.name)
            if tensor.shape != tuple(slot.dims):
                raise ValueError(f"{slot.name} has shape {tensor.shape}, not {tuple(slot.dims)}")
            slot.raw_data = tensor.astype("<f4").tobytes()

    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        # Only constant matrices are quantised, so their transposes have to be folded first.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        onnxruntime.InferenceSession(model.SerializeToString(), options)
        # Weights in a file of their own are mapped, not copied, so the model loads sooner.
        quantize_dynamic(
            options.optimized_model_filepath,
            target,
            per_channel=True,
            weight_type=QuantType.QInt8,
            use_external_data_format=True,
        )


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]))
