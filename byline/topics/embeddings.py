"""Sentence embeddings from an ONNX model, for the `embeddings` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from byline.errors import BylineError, Extra
from byline.topics.arrays import Array
from byline.topics.words import readable

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MAX_TOKENS = 256


class Embedder:
    """Turns texts into unit vectors.

    `model` is a folder with tokenizer.json and onnx/model_quantized.onnx, or the name of such a
    model on the Hugging Face hub, which is then downloaded once. No text leaves the machine.
    """

    def __init__(self, model: str | Path = DEFAULT_MODEL, *, threads: int = 1) -> None:
        tokenizer, network = (_model_file(model, name) for name in _FILES)
        Extra.EMBEDDINGS.require("A sentence embedding")
        import onnxruntime
        from tokenizers import Tokenizer

        described = Tokenizer.from_file(tokenizer)
        described.padding = described.truncation = None
        self._tokenizer = described.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]

    def __call__(self, texts: Sequence[str]) -> Array:
        # One text at a time: a quantised model's output depends on the rest of its batch.
        return np.array([self._embed(text) for text in texts], np.float32)

    def _embed(self, text: str) -> Array:
        plain = readable(text)[: _MAX_TOKENS * 12].encode(errors="replace").decode()
        ids = list(self._tokenizer.encode(plain).ids)
        tokens = np.array([ids[:-1][: _MAX_TOKENS - 1] + ids[-1:]], np.int64)
        given = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        mean: Array = states[0].mean(axis=0)
        return mean / float(np.linalg.norm(mean))


def is_downloaded(model: str = DEFAULT_MODEL) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return all(isinstance(try_to_load_from_cache(model, name), str) for name in _FILES)


def _model_file(model: str | Path, name: str) -> str:
    if isinstance(model, Path) or Path(model).is_dir():
        if not (path := Path(model, name)).is_file():
            raise BylineError(f"The model folder {model} has no {name}. Copy that file into it.")
        return str(path)
    Extra.EMBEDDINGS.require("A sentence embedding")
    from huggingface_hub import hf_hub_download

    try:
        # A newer file on the hub would not match the vectors that an index holds.
        return str(hf_hub_download(model, name, local_files_only=is_downloaded(model)))
    except (OSError, ValueError) as error:
        raise BylineError(
            f"{name} of the model '{model}' could not be downloaded. Check the name and the "
            f"connection, or give a folder that holds {' and '.join(_FILES)}."
        ) from error
