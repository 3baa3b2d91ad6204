"""A seat, a provider and a store from another distribution, found by their entry points."""

import sys

import pytest
from workshop import EXPERIMENT, draft, review

PLUGIN = f"""
from ghost_es.ports import Store
from ghost_es.ports.models import Model
from ghost_es.ports.seats import Seat

class MySeat(Seat):
    def __init__(self, workspace, sandbox, models):
        self.sandbox = sandbox
    def build(self, task):
        return self.sandbox.run(["sh"], stdin={EXPERIMENT!r}, workdir=task.directory, timeout_s=task.timeout_s).text

class MyProvider(Model):
    prompt_chars = 20_000
    def __init__(self, workspace, config, budget):
        pass
    def answer(self, ask):
        return {draft()!r}

class MyStore(Store):
    filters_by_layer, needs_ingest = False, True
    def __init__(self, workspace):
        self.sink, self.index = workspace.sink, workspace.home.root / "index"
    def rules(self):
        return {{}}
    def ingest(self):
        self.index.write_text("".join(path.read_text() for path in self.sink.glob("*.md")))
    def recall(self, word):
        return [line for line in self.index.read_text().splitlines() if word in line]
"""
ENTRY_POINTS = """
[ghost_es.seats]
mine = my_plugin:MySeat
broken = my_plugin:Missing
[ghost_es.providers]
mine = my_plugin:MyProvider
[ghost_es.stores]
mine = my_plugin:MyStore
"""


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    (about := tmp_path / "site/my_plugin-1.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: my-plugin\nVersion: 1\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    (about.parent / "my_plugin.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(about.parent)
    yield
    sys.modules.pop("my_plugin", None)


def test_a_run_is_built_written_and_stored_by_plugins(shop):
    shop.configure(seat='seat = "mine"', distil='provider = "mine"', tables='[recall]\nstore = "mine"')
    shop.reviewer(review())

    assert shop.outcome("run") == "emitted"
    assert shop.events("BuildStarted")[0]["data"]["seat"] == "mine:mine"
    assert ("distil", "mine:mine") in [
        (call["data"]["stage"], call["data"]["model"]) for call in shop.events("ModelCalled")
    ]
    assert "14 us" in (shop.home / "index").read_text()


def test_an_unknown_name_is_answered_with_those_that_are_installed(shop):
    shop.configure(tables='[recall]\nstore = "yours"')

    assert '"command" or "mine", or install its plugin' in shop.json("status", code=2)["error"]


def test_a_plugin_that_cannot_be_loaded_is_named_and_uses_no_attempt(shop):
    shop.configure(seat='seat = "broken"')

    ran = shop.cli("run")

    assert 'The seat "broken" cannot be loaded' in ran.out + ran.err
    assert (ran.code != 0, shop.events("BuildFailed")) == (True, [])
