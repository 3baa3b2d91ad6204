import gc
import os
import subprocess
from functools import cache

import freezegun
import pytest
from short_cuts import remembering
from teams import found_a_team
from workshop import Workshop, in_this_process, is_the_usual_experiment

from ghost_es.adapters.sandbox import runner
from ghost_es.adapters.timers import ExternalTimer
from ghost_es.core.errors import Fault
from ghost_es.ports.sandbox import Finished
from ghost_es.storage import database
from ghost_es.wiring import strongest_sandbox

HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co")

first_working, connect, WORKING = runner.first_working, database.connect, {}

# Or each freeze would search all of their modules for a clock.
freezegun.configure(
    extend_ignore_list=["hypothesis", "huggingface_hub", "mcp", "numpy", "playwright", "pydantic", "rich"]
)


def pytest_collection_finish():
    gc.freeze()  # or each full collection would search all that the tests import


class SparingRunner(runner.ConfinedRunner):
    """The workshop's own experiment is known to be harmless, so it is spared the sandbox's start. Nothing else is."""

    offers = remembering(runner.ConfinedRunner.offers, lambda sandbox, program: program)

    def run(self, argv, *, workdir, stdin="", watch=lambda piece: True, **options):
        if not is_the_usual_experiment(argv, workdir, stdin):
            return super().run(argv, workdir=workdir, stdin=stdin, watch=watch, **options)
        ran = subprocess.run(argv, cwd=workdir, input=stdin.encode(), env={"PATH": os.defpath}, capture_output=True)
        watch(ran.stdout)
        return Finished(ran.returncode, ran.stdout, None, ran.stderr)


def found_before(confinements, hidden):
    """The sandbox is probed once for all the tests of other things."""
    names = tuple(confinement.name for confinement in confinements)
    if names not in WORKING:
        WORKING[names] = names.index(first_working(confinements, hidden).name)
    is_named = len(confinements) == 1
    return (runner.ConfinedRunner if is_named else SparingRunner)(confinements[WORKING[names]], hidden)


def without_waiting_for_the_disk(path):
    (db := connect(path)).pragma("synchronous", "OFF")
    return db


@pytest.fixture(autouse=True)
def nothing_of_the_users(request, tmp_path, monkeypatch):
    """No test finds the user's home or secrets, and only the real-model test finds their model cache or the hub."""
    for name in ("GHOST_HOME", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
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
        monkeypatch.setattr(database, "connect", without_waiting_for_the_disk)  # no test can cut the power
        monkeypatch.setattr(os, "fsync", lambda descriptor: None)
        monkeypatch.setattr(os, "sync", lambda: None)
    return Workshop(tmp_path / "home", capfd)


@pytest.fixture
def team(shop, tmp_path):
    return found_a_team(shop, tmp_path / "team")


@pytest.fixture(scope="session")
def needs_sandbox():
    @cache
    def need(name):
        try:
            strongest_sandbox(name, hidden=[])
        except Fault:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"{name} does not work on this machine")

    return need
