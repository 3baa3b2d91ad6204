"""Whatever is the matter with the log, and wherever a new document is."""

import shutil
from contextlib import closing

import apsw
import pytest
from workshop import digest

from ghost_es.api import Ghost
from ghost_es.storage import database

KAFKA = "Publish messages through a Kafka broker cluster"


def titles(shop):
    return [match["title"] for match in shop.json("check", "--no-judge", KAFKA)["matches"]]


@pytest.mark.parametrize("trouble", ["locked", "read-only"])
def test_a_new_document_counts_when_the_log_cannot_be_written(shop, monkeypatch, trouble):
    shop.spawn("queue").communicate()
    shop.idea("kafka", sketch=KAFKA)
    with closing(apsw.Connection(str(shop.home / "events.db"))) as other:
        if trouble == "locked":
            other.execute("BEGIN IMMEDIATE")
        else:
            monkeypatch.setattr(database, "_is_sealed", lambda path: True)  # root can write to anything
        assert titles(shop) == ["kafka"]

    assert len(shop.events("IdeaSeen", "ProposalMatched")) == 1


def test_a_new_document_behind_a_link_counts(shop, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (shop.home / "docs/linked").symlink_to(tmp_path / "elsewhere")
    assert titles(shop) == []
    (tmp_path / "elsewhere/queue.txt").write_text(digest("kafka", sketch=KAFKA))

    assert titles(shop) == ["kafka"]


def test_a_server_writes_to_the_log_that_was_restored_under_it(shop, tmp_path):
    ghost = Ghost(shop.home)
    ghost.check(KAFKA, judge=False)
    shop.spawn("backup", tmp_path / "copy").communicate()
    shutil.move(shop.home / "events.db", tmp_path)
    shutil.copy(tmp_path / "copy/events.db", shop.home)

    ghost.reject("Zebra cache", sketch="Keep zebras in a cache.", reason="It added a half to the memory at night.")

    assert len(shop.events("RejectionRecorded")) == 1
