import os
import shutil
import subprocess
import sys
from pathlib import Path

import ghost_es

NOTHING_IS_FOLDED = "\nRejections.apply = lambda self, record: None\n"


def test_a_changed_projection_is_folded_afresh_with_no_new_format(shop, tmp_path):
    def stored():
        return shop.sql("SELECT * FROM events"), shop.sql("PRAGMA user_version")

    shop.json("reject", "Polling", "--reason", "It added a third to the database's load at night.")
    before, rows = stored(), shop.sql("SELECT * FROM rejections")
    release = tmp_path / "release"
    shutil.copytree(Path(ghost_es.__file__).parent, release / "ghost_es")
    with (release / "ghost_es/projections/rejections.py").open("a") as projection:
        projection.write(NOTHING_IS_FOLDED)

    status = [sys.executable, "-m", "ghost_es", "--home", shop.home, "status"]
    subprocess.run(status, env=os.environ | {"PYTHONPATH": str(release)}, cwd=release, check=True)

    assert rows
    assert (shop.sql("SELECT * FROM rejections"), stored()) == ([], before)
    assert shop.json("replay", "--verify")["ok"]
    assert (shop.sql("SELECT * FROM rejections"), stored()) == (rows, before)
