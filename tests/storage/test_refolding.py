import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ghost_es

NOTHING_IS_FOLDED = "Rejections.apply = lambda self, record: None"
A_NEW_FIELD = "class Rejection(Rejection, frozen=True, kw_only=True):\n    urgency: int = 7"


@pytest.mark.parametrize(
    ("file", "change", "urgencies"),
    [("projections/rejections.py", NOTHING_IS_FOLDED, []), ("core/idea.py", A_NEW_FIELD, [(7,)])],
)
def test_a_changed_projection_is_folded_afresh_with_no_new_format(shop, tmp_path, file, change, urgencies):
    def stored():
        return shop.sql("SELECT * FROM events"), shop.sql("PRAGMA user_version")

    shop.json("reject", "Polling", "--reason", "It added a third to the database's load at night.")
    before, rows = stored(), shop.sql("SELECT * FROM rejections")
    release = tmp_path / "release"
    shutil.copytree(Path(ghost_es.__file__).parent, release / "ghost_es")
    with (release / "ghost_es" / file).open("a") as code:
        code.write(f"\n{change}\n")

    status = [sys.executable, "-m", "ghost_es", "--home", shop.home, "status"]
    subprocess.run(status, env=os.environ | {"PYTHONPATH": str(release)}, cwd=release, check=True)

    assert rows
    assert (shop.sql("SELECT value ->> '$.rejection.urgency' FROM rejections"), stored()) == (urgencies, before)
    assert shop.json("replay", "--verify")["ok"]
    assert (shop.sql("SELECT * FROM rejections"), stored()) == (rows, before)
