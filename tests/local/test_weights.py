"""Fetching and loading the models that run on this machine."""

import hashlib
import json
import shutil
import sys

import gguf
import numpy as np
import pytest
from servers import serving

from ghost_es.adapters.models import embedder
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.progress import Reporter
from ghost_es.storage.home import Home
from ghost_local import weights
from ghost_local.weights import DEFAULT_MODEL

WEIGHTS = b"GGUF" + bytes(range(256)) * 400
NEWEST = "a" * 40


def test_a_missing_runtime_is_named_before_anything_is_downloaded(shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    shop.configure(distil='provider = "local"')

    assert ".[local]" in shop.json("run", code=1)["reason"]


def test_a_file_that_is_no_model_is_named(shop):
    (shop.home / "broken.gguf").write_bytes(WEIGHTS)
    shop.configure(expand='provider = "local"\nmodel = "broken.gguf"')

    assert "broken.gguf could not be loaded" in shop.json("run", code=1)["reason"]


class Hub(Reporter):
    """Also the reporter, so that a test can read what was announced."""

    def __init__(self, home):
        self.home, self.repos, self.notes, self.requests = home, {}, [], []
        self.fetched, self.is_down, self.corrupt = [], False, False

    def note(self, text):
        self.notes.append(text)

    def locate(self, model):
        return weights.locate(model, self.home, self)

    def respond(self, request):
        self.requests.append(request)
        owner, name, *rest = request.path.partition("?")[0].removeprefix("/api/models")[1:].split("/", 4)
        if self.is_down or (files := self.repos.get(f"{owner}/{name}")) is None:
            return request.reply(b"", status=503 if self.is_down else 403)
        if request.path.startswith("/api/"):
            listed = [{"rfilename": name} for name in files]
            return request.reply({"id": f"{owner}/{name}", "sha": NEWEST, "siblings": listed})
        _, revision, file = rest
        if request.command == "GET":
            self.fetched.append((revision, file))
        headers = {"ETag": hashlib.sha256(files[file]).hexdigest(), "X-Repo-Commit": revision}
        return request.reply(files[file][::-1] if self.corrupt else files[file], headers=headers)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(Home(tmp_path))
    hub.repos["a/b"] = {"b-F16.gguf": b"big", "b-Q4_K_M.gguf": WEIGHTS}
    with serving(hub.respond) as url:
        monkeypatch.setenv("HF_ENDPOINT", url)
        yield hub


def test_a_download_is_announced_and_made_once(hub):
    assert hub.locate("a/b").read_bytes() == WEIGHTS
    assert hub.locate("a/b").read_bytes() == WEIGHTS

    assert hub.fetched == [(NEWEST, "b-Q4_K_M.gguf")]
    assert "102 kB" in hub.notes[0]
    assert hub.locate("a/b:f16").read_bytes() == b"big"


def test_a_failed_download_is_made_on_the_next_run(hub):
    hub.is_down = True
    with pytest.raises(Fault, match="run the same command again"):
        hub.locate("a/b")

    hub.is_down = False
    assert hub.locate("a/b").read_bytes() == WEIGHTS


def test_a_download_sends_no_token_and_tells_nothing_of_the_user(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_lying_around")
    monkeypatch.setenv("AI_AGENT", "some-agent")

    hub.locate("a/b")

    assert {request.headers["Authorization"] for request in hub.requests} == {None}
    assert not any("agent/" in request.headers["User-Agent"] for request in hub.requests)


def test_a_damaged_download_is_never_used(hub):
    hub.corrupt = True
    with pytest.raises(Fault, match="damaged"):
        hub.locate("a/b")

    hub.corrupt = False
    assert hub.locate("a/b").read_bytes() == WEIGHTS


def test_a_download_that_would_not_fit_is_not_begun(hub, monkeypatch, tmp_path):
    nearly_full = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)

    with pytest.raises(Fault, match=r"needs 102 kB .* only 1 kB is free"):
        hub.locate("a/b")
    assert hub.fetched == []


def test_a_wrong_model_name_is_explained(hub):
    with pytest.raises(UsageError, match="neither a file nor"):
        hub.locate("models/missing.gguf")
    with pytest.raises(Fault, match="does not offer a/missing"):
        hub.locate("a/missing")


def test_the_default_model_comes_ready_made_from_a_pinned_commit_where_it_can(hub):
    hub.repos[weights.READY_MADE[DEFAULT_MODEL]] = hub.repos["a/b"]

    assert hub.locate(DEFAULT_MODEL).read_bytes() == WEIGHTS
    assert hub.fetched == [(weights.REVISIONS[weights.READY_MADE[DEFAULT_MODEL]], "b-Q4_K_M.gguf")]


@pytest.mark.exhaustive
def test_the_default_model_is_converted_where_it_cannot(hub):
    matrix = np.random.default_rng(0).normal(size=(32, 32)).astype(np.float32)
    data = (matrix.view(np.uint32) >> 16).astype(np.uint16).tobytes()
    entry = {"dtype": "BF16", "shape": [32, 32], "data_offsets": [0, len(data)]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode()
    sizes = ("num_hidden_layers", "num_attention_heads", "num_key_value_heads")
    config = dict.fromkeys(sizes, 1) | dict.fromkeys(
        ("hidden_size", "intermediate_size", "max_position_embeddings"), 32
    )
    config |= {
        "model_type": "llama",
        "vocab_size": 49_152,
        "dtype": "bfloat16",
        "rope_theta": 1e4,
        "rms_norm_eps": 1e-6,
    }
    end = {"id": 1, "content": "<|im_end|>", "special": True}
    hub.repos[DEFAULT_MODEL] = {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps({"model": {"vocab": {"a": 0}, "merges": ["a a"]}, "added_tokens": [end]}).encode(),
        "model.safetensors": len(header).to_bytes(8, "little") + header + data,
    }

    converted = hub.locate(DEFAULT_MODEL)

    (tensor,) = gguf.GGUFReader(converted).tensors
    interleaved = [row for pair in zip(range(16), range(16, 32), strict=True) for row in pair]
    assert tensor.name == "blk.0.attn_q.weight"
    assert np.allclose(gguf.quants.dequantize(tensor.data, tensor.tensor_type), matrix[interleaved], atol=0.45)
    assert not list(converted.parent.rglob("*.safetensors"))


def test_the_embedding_model_comes_from_its_pinned_revision(hub):
    hub.repos[embedder.MODEL] = dict.fromkeys(embedder.FILES, b"no model")

    with pytest.raises(Fault, match="cannot be loaded"):
        embedder.embedder(hub, may_download=True)
    assert hub.fetched == [(embedder.REVISION, name) for name in embedder.FILES]
