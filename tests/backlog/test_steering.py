"""A team steers the queue."""

import os

import pytest
from workshop import draft

from ghost_es.backlog import steering
from ghost_es.storage.home import Home
from ghost_es.wiring import open_home


@pytest.fixture
def keys(shop):
    (shop.home / "docs/old").mkdir()
    for day, title in enumerate(("beta", "old/gamma", "old/delta"), start=2):
        shop.idea(title, date=f"2024-01-0{day}")
    return {idea["title"].removeprefix("old/"): idea["key"] for idea in shop.json("queue")["ideas"]}


def test_a_skipped_idea_is_not_built_survives_an_edit_and_still_counts_for_check(shop, keys):
    shop.json("skip", keys["alpha"][:6], keys["beta"], "--reason", "a matter of taste")
    shop.idea("alpha", sketch="Write each event to a file of its very own, the alpha way.")

    skipped = shop.json("queue", "--state", "skipped")["ideas"]
    assert (shop.queue(), len(skipped)) == (["old/gamma", "old/delta"], 2)
    assert "a matter of taste" in shop.cli("queue").out
    assert "unskip" in shop.json("run", keys["beta"], code=2)["error"]
    assert "beta" in [match["title"] for match in shop.json("check", "beta: write each event to a file")["nearest"]]
    shop.json("unskip", keys["beta"])
    assert shop.queue()[0] == "beta"


@pytest.mark.parametrize("name", ["docs/old", "docs/old/*.txt", "*a.txt", "old"])
def test_ideas_are_skipped_by_folder_or_glob(shop, keys, monkeypatch, name):
    monkeypatch.chdir(shop.home / "docs")
    shop.json("skip", name)

    assert shop.queue() == ([] if name == "*a.txt" else ["alpha", "beta"])


@pytest.mark.parametrize("command", ["skip", "pin"])
@pytest.mark.parametrize("bad", ["0123456789", "docs/nothing.md", ""])
def test_one_bad_name_among_several_changes_none(shop, keys, command, bad):
    before = shop.events()

    assert shop.cli(command, keys["delta"], bad).code == 2
    assert shop.events() == before


def test_pins_keep_their_order_and_the_queue_is_searched_cut_and_costed(shop, keys):
    shop.json("pin", keys["delta"], keys["beta"])
    listed = shop.json("queue", "--limit", 3)

    assert [idea["title"] for idea in listed["ideas"]] == ["old/delta", "beta", "alpha"]
    assert (listed["total"], listed["days"], listed["max_usd"]) == (4, 12, 8)
    assert [idea["title"] for idea in shop.json("queue", "GAMMA", "way")["ideas"]] == ["old/gamma"]
    assert "Lookups get slow in a big directory." in shop.cli("queue", keys["beta"][:8]).out


def test_a_run_that_is_waiting_ends_if_its_rejection_is_lifted(shop):
    shop.distiller(draft(), before="exit 1")
    shop.json("rejections", "lift", shop.json("run", code=1)["key"])
    shop.distiller(draft())

    assert (shop.outcome("run"), shop.outcome("run"), shop.memories()) == ("aborted", "idle", [])


def test_a_wrong_memory_is_built_again_only_when_asked_and_keeps_its_own_ghost(shop):
    first = shop.json("run")
    assert shop.cli("run", first["key"]).code == 2
    shop.json("feedback", first["run"][-8:], "wrong", "--reason", "It timed the cache.")
    assert shop.outcome("run") == "idle"

    second = shop.json("run", first["key"])

    assert "It timed the cache." in (shop.home / "ghosts" / second["run"] / "spec.md").read_text()
    evidence = {stamp["run"]: stamp["evidence"] for stamp in shop.json("verify")["files"]}
    assert evidence == {run: f"ghosts/{run}/evidence.txt" for run in (first["run"], second["run"])}
    assert shop.json("replay", "--verify")["ok"]


def test_a_rejection_that_is_in_no_document_can_be_built(shop):
    told = ("Poll the table", "--sketch", "Query it every second.", "--reason", "It added 30% to the load.", "--build")
    id = shop.json("reject", *told)["id"]
    assert shop.queue() == ["alpha", "Poll the table"]

    run = shop.json("run", id)["run"]

    assert "It added 30% to the load." in (shop.home / "ghosts" / run / "document.md").read_text()
    assert shop.json("rejections", "show", id)["authority"] == "human"


def test_the_small_things(shop):
    run = shop.json("run")["run"]

    assert f"ghost-es score {run}" in shop.json("timer", "enable", code=3)["error"]
    assert "Verdict" not in shop.cli("scan", shop.home / "docs").out
    assert shop.cli("show", run[-8:-2]).out.endswith("Strength: strong\n")
    assert "importance" in shop.cli("show", run, "--explain").out


def test_recall_finds_a_phrase_in_a_script_without_spaces(shop):
    shop.configure(tables='[layers]\n"memory/synthetic" = "synthetic"\nnotes = "human"')
    (shop.home / "notes").mkdir()
    for name, text in {"a": "我们给订单表加了覆盖索引，查询变快了。", "b": "索道覆满了雪，盖子引人注目。"}.items():
        (shop.home / f"notes/{name}.md").write_text(text)

    assert [found["title"] for found in shop.json("recall", "覆盖索引")["results"]] == ["a"]


def test_skip_looks_at_each_document_once_however_many_are_named(shop, monkeypatch):
    for number in range(30):
        shop.idea(f"idea{number}")
    shop.queue()
    workspace, looks, realpath = open_home(Home(shop.home)), [], os.path.realpath
    log, names = workspace.log, [str(path) for path in (shop.home / "docs").iterdir()]
    monkeypatch.setattr(os.path, "realpath", lambda path, **how: looks.append(path) or realpath(path, **how))

    skipped = steering.skip(log, workspace.home, names, "", undo=False)

    assert len(skipped) == len(names)
    assert len(looks) <= 3 * len(names)
