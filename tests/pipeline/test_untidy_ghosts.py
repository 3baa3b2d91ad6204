"""Ghosts as agents leave them, and as people later treat their files."""

import shutil
import signal
import subprocess
import sys
import tempfile
from types import SimpleNamespace

import pytest
from pipeline.test_crashes import stalled_in_distil
from workshop import EXPERIMENT, draft

from ghost_es.storage.files import disk_bytes
from ghost_es.storage.scratch import PREFIX, remove_tree, scratch_folder

DEEP = 'python3 -c \'import os\nfor _ in range(2500): os.mkdir("d"); os.chdir("d")\''


def test_the_code_that_run_sh_leads_to_is_read_among_many_files(shop):
    shop.seat(
        f"{EXPERIMENT}\nmkdir a vendor z; for i in $(seq 70); do echo 'select 1;' | tee case$i.sql a/$i.sql; done\n"
        "echo 'vendored = 1' > vendor/library.py; echo 'import inner' > z/outer.py; echo 'reached = 1' > z/inner.py\n"
        "sed -i '1i python3 z/outer.py' run.sh"
    )

    assert shop.outcome("run") == "emitted"
    assert "reached = 1" in shop.prompts("distil")[0]
    assert "vendored = 1" not in shop.prompts("distil")[0]


def test_progress_bars_garble_no_result(shop):
    bars = r"""sed -i -e '1i printf "\\r 50%%|# |" >&2; printf "done=1\\rdone=2\\r"' -e '2i printf wait >&2' run.sh"""
    shop.seat(f"{EXPERIMENT}\n{bars}")

    evidence = (shop.home / "ghosts" / shop.json("run")["run"] / "evidence.txt").read_text()

    assert evidence == " 50%|# |wait\nfiles=20000 lookup_us=14 listing_ms=310\nverdict=refuted\n"


@pytest.mark.exhaustive
def test_endless_folders_links_and_empty_folders_wedge_nothing_and_are_backed_up(shop, tmp_path):
    shop.seat(f"{EXPERIMENT}\nmkdir empty; ln -s design.py link; ln -s /etc/passwd out\n{DEEP}; cd $HOME; {DEEP}")
    try:
        run = shop.json("run")["run"]
        shop.json("status")
        shop.json("backup", tmp_path / "copy")
        copy = tmp_path / "copy/ghosts" / run / "build"
        assert (copy / "empty").is_dir()
        assert [str((copy / name).readlink()) for name in ("link", "out")] == ["design.py", "/etc/passwd"]
    finally:
        for folder in (shop.home / "ghosts", tmp_path / "copy"):
            remove_tree(folder)  # which pytest could not


def test_scratch_that_a_killed_process_left_is_removed_and_one_in_use_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    dies = "import os; from ghost_es.storage.scratch import *\nwith scratch_folder(): os._exit(0)"
    with scratch_folder() as in_use:
        subprocess.run([sys.executable, "-c", dies], check=True)
        assert len(list(tmp_path.glob(f"{PREFIX}*"))) == 2
        with scratch_folder() as another:
            assert set(tmp_path.glob(f"{PREFIX}*")) == {in_use, another}


def test_a_ghost_that_fills_the_disk_uses_an_attempt(shop, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=30_000_000 - disk_bytes(shop.home)))
    shop.seat(f"{EXPERIMENT}\ntruncate -s 25M data; echo false >> run.sh")

    result = shop.json("run", code=1)

    assert (result["outcome"], "filled the disk" in result["reason"]) == ("failed", True)


def test_a_closed_terminal_is_no_crash(shop):
    with stalled_in_distil(shop) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate()

    assert shop.events()[-1]["data"]["interrupted"]


@pytest.mark.parametrize("first_ends", ["failed", "waiting"])
@pytest.mark.parametrize(
    ("damage", "builds", "measures"),
    [
        ("rm -r $PWD", 2, 2),
        ("echo 'echo edited=1' >> build/run.sh", 2, 2),
        ("sed -i s/310/999/ evidence.txt", 1, 2),
        ("rm transcript.txt spec.md document.*", 1, 1),
    ],
)
@pytest.mark.exhaustive
def test_kept_work_that_is_gone_or_changed_is_made_again(shop, first_ends, damage, builds, measures):
    shop.distiller("Nothing.", before="exit 1" * (first_ends == "waiting"))
    first = shop.json("run", code=1)
    subprocess.run(damage, shell=True, cwd=shop.home / "ghosts" / first["run"], check=True)
    shop.distiller(draft())

    assert (first["outcome"], shop.outcome("run")) == (first_ends, "emitted")
    assert (len(shop.events("BuildStarted")), len(shop.events("EvidenceMeasured"))) == (builds, measures)
    assert "999" not in shop.prompts("distil")[-1]


def test_redistil_refuses_evidence_that_was_edited(shop):
    run = shop.json("run")["run"]
    (shop.home / "ghosts" / run / "evidence.txt").write_text("files=1\nverdict=confirmed\n")

    assert "was changed after it was logged" in str(shop.cli("redistil", run))
    assert shop.events("MemoryRedistilled") == []
