import shutil

from workshop import digest

TYPO, MENDED = "Write each event to a fiel of its own.", "Write each event to a file of its own."


def test_the_oldest_idea_goes_first_unless_order_since_or_a_pin_says_otherwise(shop):
    shop.idea("older", date="2020-01-01")
    shop.idea("newer", date="2025-01-01")
    assert shop.queue() == ["older", "alpha", "newer"]

    shop.configure('order = "newest"\nsince = 2021-01-01')
    assert shop.queue() == ["newer", "alpha"]

    shop.json("pin", shop.key("alpha")[:8])
    shop.json("run")
    assert shop.started() == ["alpha"]


def test_salvage_waits_to_be_asked_for(shop):
    shop.idea("partly", verdict="KILL-WITH-SALVAGE")
    assert shop.queue() == ["alpha"]
    assert "salvage = true" in shop.cli("queue").out

    shop.configure("salvage = true")
    assert shop.queue() == ["alpha", "partly"]


def test_a_typo_fix_buys_no_second_ghost_and_nor_does_undoing_it(shop):
    shop.idea("alpha", sketch=TYPO)
    shop.json("run")

    for sketch in (MENDED, TYPO, MENDED):
        shop.idea("alpha", sketch=sketch)
        assert shop.outcome("run") == "idle"

    assert shop.json("status")["keys"] == {"emitted": 1, "superseded": 1}
    assert shop.json("replay", "--verify")["ok"]


def test_an_edited_sketch_inherits_its_failure(shop):
    shop.idea("alpha", sketch=TYPO)
    shop.seat("true")
    assert shop.outcome("run") == "failed"

    shop.idea("alpha", sketch=MENDED)

    assert shop.outcome("run") == "parked"


def test_a_moved_or_renamed_document_buys_no_second_ghost(shop):
    shop.json("run")
    (shop.home / "docs/old").mkdir()

    moved = (shop.home / "docs/alpha.txt").rename(shop.home / "docs/old/alpha.txt")
    assert shop.outcome("run") == "idle"
    moved.rename(moved.with_name("renamed.txt"))
    assert shop.outcome("run") == "idle"


def test_an_idea_that_leaves_is_withdrawn_and_returns_as_it_was(shop):
    shop.seat("true")
    assert [shop.outcome("run"), shop.outcome("run")] == ["failed", "parked"]

    (shop.home / "docs/alpha.txt").unlink()
    assert shop.queue() == []
    assert shop.json("status")["keys"] == {"withdrawn": 1}

    shop.idea("alpha")
    assert shop.queue() == []
    assert shop.json("status")["keys"] == {"parked": 1}


def test_a_missing_corpus_is_an_error_and_withdraws_nothing(shop):
    assert shop.queue() == ["alpha"]
    shutil.rmtree(shop.home / "docs")

    assert "docs" in shop.json("run", code=2)["error"]
    assert shop.events("IdeaWithdrawn") == []


def test_an_unreadable_document_is_skipped_by_name_and_stops_nothing(shop):
    shop.idea("beta", date="2020-01-01")
    assert shop.queue() == ["beta", "alpha"]
    (shop.home / "docs/alpha.txt").write_bytes(bytes(range(256)) * 9)

    ran = shop.cli("run")

    assert ran.code == 0
    assert "Skipped docs/alpha.txt" in ran.err
    assert shop.events("IdeaWithdrawn") == []


def test_escape_sequences_in_a_document_never_reach_the_terminal(shop):
    (shop.home / "docs/alpha.txt").write_text(digest("[red]alpha\x1b]0;owned\x07\x1b[2J"))

    for command in ("queue", "run", "replay", "show"):
        ran = shop.cli(command)
        assert "\x1b" not in ran.out + ran.err
        assert "[red]alpha" in ran.out
