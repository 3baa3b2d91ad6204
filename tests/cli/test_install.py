"""Installed into a fresh environment outside the checkout, `ghost-es try` works."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*argv, cwd):
    ran = subprocess.run(argv, cwd=cwd, capture_output=True, text=True, timeout=900)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def pip(*arguments, cwd):
    run(sys.executable, "-m", "pip", *arguments, cwd=cwd)


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_try_works_once_installed(source, tmp_path):
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT, cwd=tmp_path)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    pinned = ("--constraint", ROOT / "requirements/core.txt")
    pip("--python", "env/bin/python", "install", "--no-compile", *pinned, package, cwd=tmp_path)

    # In every process of that environment, since the executor gate starts one of its own.
    site = next(tmp_path.glob("env/lib/*/site-packages"))
    (site / "scripted.pth").write_text(
        f"{ROOT / 'tests'}\nimport small_model; small_model.stand_in(small_model.small_model())\n"
    )

    result = run("env/bin/ghost-es", "try", "--json", cwd=tmp_path)

    memory = Path(json.loads(result)["memory"]).read_text()
    assert "site-packages/ghost_es/examples/event-storage.md" in memory
    assert "rejected_read_us=" in memory
