import json
import subprocess
import sys

from servers import chat, serving
from workshop import draft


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
                shop.configure(expand=served(url, extra), tables="[appraise]")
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


def test_onnxruntime_stores_nothing(tmp_path):
    (user := tmp_path / "user").mkdir()
    code = "import pathlib; from ghost_es.adapters.models.embedder import OnnxEmbedder; OnnxEmbedder(pathlib.Path())"
    env = {"HOME": str(user), "XDG_CACHE_HOME": str(user)}

    ran = subprocess.run([sys.executable, "-c", code], env=env, cwd=user, capture_output=True, text=True)

    assert ("model_quantized.onnx" in ran.stderr, list(user.iterdir())) == (True, [])
