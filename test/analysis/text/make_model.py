"""Write the SST-2 DistilBERT as an ONNX model folder that @huggingface/transformers can load.

The tests need a small sentiment model whose weights can be had wherever they run. The network is spelled out here
because exporting it through PyTorch would take a far larger install than everything else that the tests need.

python make_model.py FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

SOURCE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


class Graph:
    def __init__(self, weights_file: str) -> None:
        self.weights = load_file(weights_file)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def whole(self, value: int | list[int]) -> str:
        return self.constant(np.array(value, dtype=np.int64))

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name])

    def op(self, kind: str, *inputs: str, **attributes: float | list[int]) -> str:
        node = helper.make_node(kind, inputs, [f"n{len(self.nodes)}"])
        node.attribute.extend(helper.make_attribute(key, value) for key, value in attributes.items())
        self.nodes.append(node)
        return str(node.output[0])

    def linear(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.constant(self.weights[f"{name}.weight"].T))
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def add_and_norm(self, x: str, y: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", self.op("Add", x, y), scale, bias, epsilon=1e-12)


def block(g: Graph, x: str, name: str, heads: int, width: int) -> str:
    def split(part: str, order: list[int]) -> str:
        by_head = g.op("Reshape", g.linear(x, f"{name}.attention.{part}_lin"), g.whole([0, 0, heads, -1]))
        return g.op("Transpose", by_head, perm=order)

    scores = g.op("MatMul", split("q", [0, 2, 1, 3]), split("k", [0, 2, 3, 1]))
    scaled = g.op("Mul", scores, g.constant(np.array((width / heads) ** -0.5, dtype=np.float32)))
    mixed = g.op("MatMul", g.op("Softmax", scaled), split("v", [0, 2, 1, 3]))
    joined = g.op("Reshape", g.op("Transpose", mixed, perm=[0, 2, 1, 3]), g.whole([0, 0, width]))
    x = g.add_and_norm(x, g.linear(joined, f"{name}.attention.out_lin"), f"{name}.sa_layer_norm")
    hidden = g.op("Gelu", g.linear(x, f"{name}.ffn.lin1"))
    return g.add_and_norm(x, g.linear(hidden, f"{name}.ffn.lin2"), f"{name}.output_layer_norm")


def network(weights_file: str, layers: int, heads: int, width: int) -> onnx.ModelProto:
    """It takes one text at a time, as deme gives them, so it has no attention mask."""
    g = Graph(weights_file)
    table = "distilbert.embeddings"
    length = g.op("Shape", "input_ids", start=1)
    positions = g.op("Slice", g.weight(f"{table}.position_embeddings.weight"), g.whole([0]), length)
    words = g.op("Gather", g.weight(f"{table}.word_embeddings.weight"), "input_ids")
    x = g.add_and_norm(words, positions, f"{table}.LayerNorm")
    for layer in range(layers):
        x = block(g, x, f"distilbert.transformer.layer.{layer}", heads, width)
    pooled = g.op("Relu", g.linear(g.op("Gather", x, g.whole(0), axis=1), "pre_classifier"))
    g.nodes.append(helper.make_node("Identity", [g.linear(pooled, "classifier")], ["logits"]))
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])]
    outputs = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, 2])]
    graph = helper.make_graph(g.nodes, "distilbert", inputs, outputs, g.constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


def word_pieces(vocabulary_file: str) -> dict[str, object]:
    ids = {token: at for at, token in enumerate(Path(vocabulary_file).read_text("utf8").splitlines())}
    return {
        "added_tokens": [],
        "normalizer": {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True, "lowercase": True},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", ids["[CLS]"]], "sep": ["[SEP]", ids["[SEP]"]]},
        "decoder": {"type": "WordPiece", "prefix": "##"},
        "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab": ids},
    }


def main(folder: Path) -> None:
    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(hf_hub_download(SOURCE, "config.json"), folder / "config.json")
    (folder / "tokenizer.json").write_text(json.dumps(word_pieces(hf_hub_download(SOURCE, "vocab.txt"))))
    tokenizer = {"tokenizer_class": "DistilBertTokenizer", "model_max_length": 512, "pad_token": "[PAD]"}
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    config = json.loads((folder / "config.json").read_text())
    model = network(hf_hub_download(SOURCE, "model.safetensors"), config["n_layers"], config["n_heads"], config["dim"])
    partial = folder / "onnx" / "model.partial"
    partial.write_bytes(model.SerializeToString())
    partial.rename(folder / "onnx" / "model.onnx")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
