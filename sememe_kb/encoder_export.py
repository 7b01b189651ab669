"""Export the encoder's ONNX graph without its weights: `python -m sememe_kb.encoder_export`.

Needs the `train` extra. The result is packaged, so this is run only to change the graph.
"""

import io

import onnx
import torch
from transformers import BertModel

from sememe_kb.encoder_files import GRAPH, MODEL, REVISION

# Early layers keep more of a word's own identity; the last one has its meaning in context.
EARLY_LAYER = 4


class TokenVectors(torch.nn.Module):
    """Piece ids to vectors. A batch holds texts of one length, so there is no padding mask."""

    def __init__(self, bert: BertModel) -> None:
        super().__init__()
        self.embeddings = bert.embeddings
        self.encoder = bert.encoder

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        states = [self.embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids))]
        for layer in self.encoder.layer:
            states.append(layer(states[-1]))
        return torch.cat([states[EARLY_LAYER], states[-1]], dim=-1)


def export() -> None:
    bert = BertModel.from_pretrained(MODEL, revision=REVISION, attn_implementation="eager")
    buffer = io.BytesIO()
    torch.onnx.export(
        TokenVectors(bert).eval(),
        (torch.zeros((2, 7), dtype=torch.long),),
        buffer,  # type: ignore[arg-type]
        input_names=["ids"],
        output_names=["vectors"],
        dynamic_axes={name: {0: "texts", 1: "pieces"} for name in ("ids", "vectors")},
        do_constant_folding=False,  # Folding would rename the weights.
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    for weight in model.graph.initializer:
        weight.ClearField("raw_data")
    onnx.save(model, GRAPH)


if __name__ == "__main__":
    export()
