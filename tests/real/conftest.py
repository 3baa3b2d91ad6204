"""These tests drive the programs that .ci/tools installs in .tools/, and no others. Without them they fail."""

import os
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / ".tools"


@pytest.fixture
def tools(tmp_path, monkeypatch):
    assert TOOLS.is_dir(), "Run .ci/tools first."
    kept = ("XDG_", "HF_", "SSL_", "CI", "PYTEST_")
    for name in [name for name in os.environ if not name.startswith(kept)]:
        monkeypatch.delenv(name)
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("PATH", f"{TOOLS}/runtimes/bin:/usr/sbin:/usr/bin:/bin")
    return TOOLS
