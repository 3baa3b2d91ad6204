import subprocess
from pathlib import Path

import pytest
import yaml

from ghost_es.core.marks import BANNER, is_marked

LAUNCHER = Path(__file__).parents[2] / "bin/ghost-es"


@pytest.mark.real_model
def test_try_makes_a_real_ghost(tmp_path):
    # A model can fail an attempt, and the answer to that is to try again.
    codes = (subprocess.run([LAUNCHER, "--home", tmp_path, "try"], timeout=2400).returncode for _ in range(2))
    assert 0 in codes

    (memory,) = tmp_path.glob("memory/synthetic/*")
    _, front, body = memory.read_text().split("---\n")
    facts = yaml.safe_load(front)
    ghost = tmp_path / facts["ghost"]
    assert facts["seat"] == "local:HuggingFaceTB/SmolLM3-3B"
    assert (ghost / "build/rejected.py").read_text() in (ghost / "raw.log").read_text()
    assert (ghost / "evidence.txt").read_text().endswith(f"verdict={facts['verdict']}\n")
    assert all(line == BANNER or is_marked(line) for line in body.splitlines() if line)
