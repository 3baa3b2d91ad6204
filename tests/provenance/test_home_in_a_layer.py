"""What a ghost writes in its own folder has no marks, so it must never come back as a person's note."""

import pytest
from workshop import EXPERIMENT


def put_in_a_layer(shop, tmp_path, spelling, tables=""):
    (tmp_path / "link").symlink_to(shop.home)
    rule = {"relative": "ghosts/..", "absolute": shop.home, "linked": tmp_path / "link", "glob": "../h*/**/*.md"}[
        spelling
    ]
    shop.configure('sink = "../sink"', tables=f'[layers]\n"../sink" = "synthetic"\n"{rule}" = "human"\n{tables}')


@pytest.mark.parametrize("spelling", ["relative", "absolute", "linked", "glob"])
def test_a_new_one_is_refused(shop, tmp_path, spelling):
    put_in_a_layer(shop, tmp_path, spelling)

    assert "This home is inside the layer" in shop.json("run", code=2)["error"]
    assert not (shop.home / "ghosts").exists()


@pytest.mark.parametrize("spelling", ["relative", "linked", "glob"])
def test_one_that_has_ghosts_keeps_them_out_of_recall_and_says_how_to_move(shop, tmp_path, spelling):
    shop.seat(f"{EXPERIMENT}\necho 'We ship one zebrafish file in production.' > README.md")
    run = shop.json("run")["run"]
    (shop.home / "note.md").write_text("A zebrafish note of my own.")
    (shop.home / "shortcut.md").symlink_to(shop.home / "ghosts" / run / "build/README.md")
    put_in_a_layer(shop, tmp_path, spelling)

    recalled = str(shop.json("recall", "zebrafish", "--no-synthetic"))

    assert ("of my own" in recalled, "in production" in recalled) == (True, False)
    assert f"Move {shop.home} out of it" in shop.cli("status").out


def test_with_a_store_that_would_read_its_ghosts_it_builds_no_more(shop, tmp_path):
    shop.json("run")
    put_in_a_layer(shop, tmp_path, "absolute", '[recall]\nstore = "files"')

    assert shop.cli("run").code == 2
