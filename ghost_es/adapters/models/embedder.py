"""Sentences as unit vectors, from a 23 MB model on ONNX Runtime."""

import fcntl
import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from ghost_es.core.errors import Fault
from ghost_es.core.progress import Reporter
from ghost_es.ports.models import DIMENSIONS, Embedder
from ghost_es.storage import clock

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # thresholds and cached vectors rest on these very weights
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
MAX_TOKENS, MAX_CHARS = 256, 2000
RETRY_AFTER_S = 3600

Vectors = NDArray[np.float32]


class OnnxEmbedder(Embedder):
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the import itself would store a device ID and queue an event
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3  # a local model may be using the other cores
        self._session = onnxruntime.InferenceSession(str(folder / Path(FILES[0]).name), options)
        tokenizer = Tokenizer.from_file(str(folder / FILES[1]))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.array([self._embed_one(text) for text in texts], dtype=np.float32).reshape(-1, DIMENSIONS)

    def _embed_one(self, text: str) -> Vectors:
        """Never in batches: the model scales its 8-bit values by the batch, so a vector would depend on its company."""
        encoded = self._tokenizer.encode(text[:MAX_CHARS].encode(errors="replace").decode())
        ids = np.array([encoded.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))


def embedder(reporter: Reporter, may_download: bool) -> OnnxEmbedder:
    """Raises Fault if the model cannot be had."""
    folder = cache_folder(MODEL)
    if not all((folder / Path(name).name).is_file() for name in FILES):
        if not may_download:
            raise Fault(f"{MODEL} has not been downloaded; `ghost-es recall` and `ghost-es check` fetch it.")
        _download(folder, reporter)
    return _load(folder)


@cache
def _load(folder: Path) -> OnnxEmbedder:
    try:
        return OnnxEmbedder(folder)
    except Exception as error:  # both libraries raise classes of their own, straight from Exception
        raise Fault(f"{MODEL} cannot be loaded ({error}).\nDelete {folder}, and it is fetched again.") from None


def _download(folder: Path, reporter: Reporter) -> None:
    failed = folder / "failed"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if failed.exists() and 0 <= clock.now() - failed.stat().st_mtime < RETRY_AFTER_S:
            raise Fault(f"{MODEL} could not be downloaded. To try again within the hour, delete {failed}")

        from ghost_es.adapters.models import hub

        with (folder / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                hub.Repository(MODEL, REVISION).download(FILES, folder, reporter)
            except Fault:
                failed.touch()  # or each search on a machine with no network would wait for it
                raise
    except OSError as error:
        raise Fault(f"{MODEL} cannot be kept in {folder}: {error.strerror}.") from None


def cache_folder(model: str) -> Path:
    return user_cache_path("ghost-es") / "models" / re.sub("[/:]", "--", model)
