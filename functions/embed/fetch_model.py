"""Saves the model that embed.py loads beside this file, so that workers need no network."""

from pathlib import Path

from huggingface_hub import hf_hub_download

if __name__ == "__main__":
    # The quantised files are smaller, but there a text's vector depends on the rest of its batch.
    for name in ("tokenizer.json", "onnx/model.onnx"):
        hf_hub_download(
            "Xenova/all-MiniLM-L6-v2", name, local_dir=Path(__file__).with_name("model")
        )
