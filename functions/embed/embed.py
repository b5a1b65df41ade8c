#!/usr/bin/env chudf
from pathlib import Path
from typing import Annotated

import numpy as np
import onnxruntime
from tokenizers import Padding, Tokenizer, Truncation

from chudf import udf

# Loaded once in each worker. fetch_model.py makes the folder.
FOLDER = Path(__file__).with_name("model")

TOKENIZER = Tokenizer.from_file(str(FOLDER / "tokenizer.json")).compile()
LONGEST = Truncation(256)  # The model's limit, in tokens. The rest of a text is ignored.

OPTIONS = onnxruntime.SessionOptions()
OPTIONS.intra_op_num_threads = 1  # The pool supplies the parallelism.
MODEL = onnxruntime.InferenceSession(FOLDER / "onnx/model.onnx", OPTIONS)


@udf(mode="batch", batch_size=32, deterministic=True, pool_size=4)
def embed(texts: list[str]) -> Annotated[np.ndarray, "Array(Float32)"]:
    """A unit vector of 384 numbers for each text. Texts of like meaning lie close together."""
    encoded = TOKENIZER.encode_batch(texts, padding=Padding(), truncation=LONGEST)
    ids = np.array([text.ids for text in encoded])
    mask = np.array([text.attention_mask for text in encoded])
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    [tokens] = MODEL.run(["last_hidden_state"], inputs)
    sums = tokens.sum(axis=1, where=mask[:, :, None] == 1)
    vectors: np.ndarray = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return vectors
