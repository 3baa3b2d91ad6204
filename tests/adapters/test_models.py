import hashlib
import json
import shutil
import sys

import gguf
import numpy as np
import pytest
from servers import chat, serving
from workshop import draft

from ghost_es.adapters.models import weights
from ghost_es.core.config import DEFAULT_MODEL
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.progress import Reporter
from ghost_es.storage.home import Home

WEIGHTS = b"GGUF" + bytes(range(256)) * 400


def served(url, extra=""):
    return f'provider = "openai"\nmodel = "m"\nbase_url = "{url}/v1"\n{extra}'


class TestServer:
    def test_only_a_key_that_the_config_names_is_sent_and_it_is_never_logged(self, shop, monkeypatch):
        monkeypatch.setenv("OPENAI_API_KEY", "found-lying-around")
        (shop.tools / "key").write_text("named-in-config\n")
        sent = []

        def refuse(request):
            request.rfile.read(int(request.headers["Content-Length"]))
            sent.append(request.headers["Authorization"])
            request.reply({"error": f"bad key {sent[-1]}"}, status=401)

        with serving(refuse) as url:
            for extra in ("", f'api_key_file = "{shop.tools}/key"'):
                shop.configure(expand=served(url, extra))
                assert "401" in shop.json("run", code=1)["reason"]

        assert sent == [None, "Bearer named-in-config"]
        assert "named-in-config" not in json.dumps(shop.events())

    def test_a_server_that_is_down_leaves_the_build_waiting(self, shop):
        with chat(lambda prompt: draft()) as url:
            shop.configure(distil=served(url))
        assert "Start the server" in shop.json("run", code=1)["reason"]

        with chat(lambda prompt: draft()) as url:
            shop.configure(distil=served(url))
            assert shop.outcome("run") == "emitted"
        assert len(shop.events("RunStarted")) == 1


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
        self.home, self.repos, self.notes, self.ranges = home, {}, [], []
        self.cut_after, self.corrupt = None, False

    def note(self, text):
        self.notes.append(text)

    def locate(self, model):
        return weights.locate(model, self.home, self)

    def respond(self, request):
        repo, _, name = request.path.removeprefix("/api/models")[1:].partition("/resolve/main/")
        if repo not in self.repos:
            return request.reply(b"", status=403)
        if not name:
            return request.reply({"siblings": [{"rfilename": name} for name in self.repos[repo]]})
        content = self.repos[repo][name]
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        if request.command == "GET":
            self.ranges.append(start)
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "Content-Length": len(content) - start}
        body = content[::-1] if self.corrupt else content[start:][: self.cut_after]
        return request.reply(body, status=206 if start else 200, headers=headers)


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

    assert hub.ranges == [0]
    assert "102 kB" in hub.notes[0]
    assert hub.locate("a/b:f16").read_bytes() == b"big"


def test_a_failed_download_resumes_on_the_next_run(hub):
    hub.cut_after = 10_000
    with pytest.raises(Fault, match="resumes where it stopped"):
        hub.locate("a/b")

    hub.cut_after = None

    assert hub.locate("a/b").read_bytes() == WEIGHTS
    assert hub.ranges == [0, 10_000, 20_000, 30_000]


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
    assert hub.ranges == []


def test_a_wrong_model_name_is_explained(hub):
    with pytest.raises(UsageError, match="neither a file nor"):
        hub.locate("models/missing.gguf")
    with pytest.raises(Fault, match="does not offer a/missing"):
        hub.locate("a/missing")


def test_the_default_model_comes_ready_made_where_it_can(hub):
    hub.repos[weights.READY_MADE[DEFAULT_MODEL]] = hub.repos["a/b"]

    assert hub.locate(DEFAULT_MODEL).read_bytes() == WEIGHTS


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
