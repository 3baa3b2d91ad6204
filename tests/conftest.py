import os

import pytest
from teams import found_a_team
from workshop import Workshop, in_this_process

from ghost_es.adapters.sandbox import runner
from ghost_es.adapters.timers.external import ExternalTimer
from ghost_es.core.errors import Fault
from ghost_es.wiring import strongest_sandbox

HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co")

first_working, WORKING = runner.first_working, {}


def found_before(confinements, hidden):
    """The sandbox is probed once for all the tests of other things."""
    names = tuple(confinement.name for confinement in confinements)
    if names not in WORKING:
        WORKING[names] = names.index(first_working(confinements, hidden).name)
    return runner.ConfinedRunner(confinements[WORKING[names]], hidden)


@pytest.fixture(autouse=True)
def nothing_of_the_users(request, tmp_path, monkeypatch):
    """No test finds the user's home or secrets, and only the real-model test finds their model cache or the hub."""
    monkeypatch.delenv("GHOST_HOME", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("KF_RULE_CACHE_DIR", str(request.config.rootpath / ".tools/secret-rules"))  # slow to compile
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_ENDPOINT", "no-hub://")


@pytest.fixture
def embeddings(request, monkeypatch):
    """The real embedding model, fetched once into .tools/."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(request.config.rootpath / ".tools/cache"))
    monkeypatch.setenv("HF_ENDPOINT", HUB)
    from ghost_es.adapters.models.embedder import embedder
    from ghost_es.core.progress import Reporter

    embedder(Reporter(), True)
    monkeypatch.setenv("HF_ENDPOINT", "no-hub://")


@pytest.fixture
def shop(request, tmp_path, capfd, monkeypatch):
    if not any(map(request.node.get_closest_marker, ("real", "detached_gate"))):
        monkeypatch.setattr(ExternalTimer, "run_unattended", in_this_process)
        monkeypatch.setattr(runner, "first_working", found_before)
        monkeypatch.setattr(runner, "ways_out", lambda *_: [])
    return Workshop(tmp_path / "home", capfd)


@pytest.fixture
def team(shop, tmp_path):
    return found_a_team(shop, tmp_path / "team")


@pytest.fixture
def needs_sandbox():
    def need(name):
        try:
            strongest_sandbox(name, hidden=[])
        except Fault:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"{name} does not work on this machine")

    return need
