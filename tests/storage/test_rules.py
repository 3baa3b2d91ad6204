"""The log refuses what its rules forbid, when it is appended and when it is replayed."""

import msgspec
import pytest

from ghost_es.core import events as e
from ghost_es.core.errors import GhostError
from ghost_es.core.idea import Idea
from ghost_es.storage.home import Home
from ghost_es.storage.log import BrokenLog, Log

BLANK = dict.fromkeys(("source", "approach", "title", "sketch", "chosen", "problem", "date"), "")
COST = {"reservation": "one", "run": "r1", "stage": "build", "model": "m", "micros": 5}


def started(key, run):
    return e.RunStarted(key=key, run=run, cap_micros=0)


def failed(key, run):
    return e.BuildFailed(key=key, run=run, reason="")


FORBIDDEN = {
    "a third attempt": [
        started("a", "r1"),
        failed("a", "r1"),
        started("a", "r2"),
        failed("a", "r2"),
        started("a", "r3"),
    ],
    "a run during a pause": [e.CapPaused(run="check-1", reason=""), started("a", "r1")],
    "two open runs": [started("a", "r1"), started("b", "r2")],
    "a run that never started": [started("a", "r1"), failed("a", "r2")],
    "a repeated charge": [e.CostReserved(**COST), e.CostCharged(**COST), e.CostCharged(**COST)],
}


@pytest.fixture
def log():
    log = Log()
    log.append(*(e.IdeaSeen(key=k, idea=Idea(key=k, line=1, reasons=(), verdict="kill", **BLANK)) for k in "ab"))
    return log


@pytest.mark.parametrize("what", FORBIDDEN)
def test_it_is_neither_appended_nor_replayed(log, what):
    *allowed, forbidden = FORBIDDEN[what]
    log.append(*allowed)
    records = list(log.records())

    with pytest.raises(GhostError, match="cannot happen"):
        log.append(forbidden)
    assert log.head()[0] == len(records)
    with pytest.raises(BrokenLog, match="cannot follow"):
        log.fold([*records, e.Record(len(records) + 1, 0, forbidden)])


def test_a_run_that_the_first_release_started_as_a_judge_paused_still_verifies(log):
    for event in FORBIDDEN["a run during a pause"]:
        log._insert(0, 1, msgspec.json.encode(event))

    assert log.fold(log.records())


def test_nothing_is_appended_to_a_log_that_was_moved_away(tmp_path):
    log = Log(tmp_path / "events.db")
    (tmp_path / "events.db").rename(tmp_path / "old.db")
    (tmp_path / "events.db").touch()

    with pytest.raises(GhostError, match="was replaced"):
        log.append(e.ClockWentBack())


def test_a_note_in_the_cache_is_never_written_through_a_link(tmp_path):
    home, other = Home(tmp_path), tmp_path / "other"
    other.write_text("mine")
    home.cache.mkdir()
    (home.cache / "last-tick").symlink_to(other)

    home.note("last-tick", "1")

    assert (home.noted("last-tick"), other.read_text()) == ("1", "mine")
