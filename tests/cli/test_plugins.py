"""The manual's plugin is installed as pip would, and its seat, provider and store are found by their entry points."""

import json
import re
import sys
import tomllib
from pathlib import Path

import pytest
from servers import serving
from workshop import RUN_SH, draft

PAGE = (Path(__file__).parents[2] / "docs/plugins.md").read_text()
PROJECT, CODE, CONFIG, *_ = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def module(tmp_path, monkeypatch):
    (about := tmp_path / "site/ghost_extras-1.0.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: ghost-extras\nVersion: 1.0\n")
    groups = tomllib.loads(PROJECT)["project"]["entry-points"]
    points = (f"[{group}]\n{name} = {target}\n" for group in groups for name, target in groups[group].items())
    (about / "entry_points.txt").write_text("".join(points))
    (module := about.parent / "ghost_extras.py").write_text(CODE)
    monkeypatch.syspath_prepend(about.parent)
    yield module
    sys.modules.pop("ghost_extras", None)


def ollama(request):
    prompt = json.loads(request.rfile.read(int(request.headers["Content-Length"])))["messages"][0]["content"]
    answer = draft() if "What surprised" in prompt else "Experiment: time a lookup as the directory grows."
    request.reply({"message": {"content": f"```sh\n{RUN_SH}```" if prompt.endswith("one code block.") else answer}})


def test_a_run_is_built_written_and_stored_by_plugins(shop):
    with serving(ollama) as url:
        (shop.home / "ghost.toml").write_text(CONFIG.replace("http://localhost:11434", url))
        assert shop.cli("gate", "inspect").code == 0
        run = shop.json("run")["run"]

    calls = [event["data"] for event in shop.events("ModelCalled") if event["run"] == run]
    assert [call["stage"] for call in calls] == ["expand", "build", "distil"]
    assert {call["model"] for call in calls} == {"ollama:qwen3-coder:30b"}
    assert shop.events("BuildStarted")[0]["data"]["seat"] == "one-shot:qwen3-coder:30b"
    assert b"14 us" in (shop.home / "table.db").read_bytes()


def test_an_unknown_name_is_answered_with_those_that_are_installed(shop):
    shop.configure(tables='[recall]\nstore = "yours"')

    assert '"command" or "table", or install its plugin' in shop.json("status", code=2)["error"]


def test_a_plugin_that_cannot_be_loaded_is_named_and_uses_no_attempt(shop, module):
    module.write_text("import a_missing_library")
    shop.configure(seat='seat = "one-shot"')

    ran = shop.cli("run")

    assert 'The seat "one-shot" cannot be loaded' in ran.out + ran.err
    assert (ran.code != 0, shop.events("BuildFailed")) == (True, [])
