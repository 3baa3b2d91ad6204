import gc
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import apsw
import msgspec
import pytest
from freezegun import freeze_time
from pipeline.test_crashes import kill, stalled_in_distil

from ghost_es.core import formats
from ghost_es.storage import database
from ghost_es.storage.files import plain_files

FROZEN_HOMES = sorted(Path(__file__).parents[1].joinpath("data").glob("home-format-*.tar.gz"))


def contents(folder):
    """SQLite's helper files come and go with any reader."""
    return {path: path.read_bytes() for path in plain_files(folder) if not path.name.endswith(("-shm", "-wal"))}


def used(shop):
    """With every connection closed, so that the whole log is in events.db."""
    shop.json("run")
    gc.collect()
    return shop.home / "events.db"


def has_at_least(found, expected):
    """Later releases may add to what they print, and take nothing away."""
    if isinstance(expected, dict):
        return all(name in found and has_at_least(found[name], value) for name, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(has_at_least, found, expected))
    if isinstance(expected, str) and "(or uphold" in expected:  # each of those commands now has a line of its own
        return (
            found.startswith(expected.partition(" Next: ")[0])
            and re.search(r"ghost-es rejections lift \w+", expected)[0] in found
        )
    return found == expected


def with_the_method_in_the_text(fields):
    """The one exception: since format 3, a plan's method and instrument are lines of its text."""
    if {"text", "method"} <= fields.keys():
        fields["text"] = f"{fields['text']}\n{fields.pop('method')}".strip()
        fields.pop("instrument", None)
    return fields


def test_each_format_version_has_a_frozen_home():
    assert len(FROZEN_HOMES) == formats.FORMAT_VERSION


@pytest.mark.parametrize("archive", FROZEN_HOMES, ids=lambda archive: archive.name)
def test_a_home_from_any_release_opens_whole_and_goes_on(shop, archive, tmp_path):
    with tarfile.open(archive) as frozen:
        frozen.extractall(tmp_path / "frozen", filter="data")
    shop.home = tmp_path / "frozen/home"
    then = json.loads((tmp_path / "frozen/printed.json").read_text(), object_hook=with_the_method_in_the_text)

    with freeze_time(then.pop("at")):
        for command, printed in then.items():
            assert has_at_least(shop.json(*command.split()), printed), command
        assert shop.outcome("run") == "emitted"
        assert shop.json("replay", "--verify")["ok"]


def test_a_home_from_the_first_release_goes_on_ticking_with_its_gates_as_they_were(shop, tmp_path):
    with tarfile.open(FROZEN_HOMES[0]) as frozen:
        frozen.extractall(tmp_path / "frozen", filter="data")
    shop.home = tmp_path / "frozen/home"
    gates = shop.events("GatePassed", "GateFailed")
    shop.idea("omega")

    for day in ("2026-03-09", "2026-03-13"):
        with freeze_time(day):
            assert shop.outcome("tick") == "emitted"
    assert shop.events("GatePassed", "GateFailed") == gates


def test_a_read_only_home_from_the_first_release_can_still_be_read(shop, tmp_path, monkeypatch):
    with tarfile.open(FROZEN_HOMES[0]) as frozen:
        frozen.extractall(tmp_path / "frozen", filter="data")
    shop.home = tmp_path / "frozen/home"
    monkeypatch.setattr(database, "_is_sealed", lambda path: True)  # root can write to anything
    before = (shop.home / "events.db").read_bytes()

    assert shop.json("status")["keys"]["emitted"] == 3
    assert "writable" in shop.json("reject", "Polling", "--reason", "It is slow.", code=1)["error"]
    assert (shop.home / "events.db").read_bytes() == before


def test_old_events_are_upgraded_on_read_a_version_at_a_time_and_never_rewritten(shop, monkeypatch):
    shop.json("reject", "Polling", "--reason", "It added a third to the database's load at night.")
    stored = shop.sql("SELECT * FROM events")

    def adding(word):
        def upgrade(fields):
            fields["rejection"]["title"] += word

        return {b"RejectionRecorded": upgrade}

    monkeypatch.setattr(formats, "FORMAT_VERSION", (now := formats.FORMAT_VERSION) + 3)
    monkeypatch.setattr(formats, "UPGRADES", {now: adding(" one"), now + 2: adding(" three")})
    shop.json("reject", "Pushing", "--reason", "A tenth of our clients cannot keep a socket open.")

    assert {"Polling one three", "Pushing"} <= {each["title"] for each in shop.json("rejections")["rejections"]}
    assert shop.sql("SELECT * FROM events")[: len(stored)] == stored
    assert shop.json("replay", "--verify")["ok"]


def test_what_format_1_kept_only_in_a_sentence_is_read_as_a_field():
    def read(kind, **fields):
        return formats.read_event(msgspec.json.encode({"type": kind, "key": "k", "run": "r", **fields}), 1)

    assert [read("RunAborted", reason=why).interrupted for why in ("Interrupted. No attempt", "No key.")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("written_in", [1, 2])
def test_the_method_of_an_old_plan_is_read_as_part_of_its_text(written_in):
    plan = {"text": "Claim: slow", "method": "Instrument: storage:records speed x3", "seat": "", "expander": ""}
    stored = {"type": "SpecExpanded", "key": "k", "run": "r", "spec": {"path": "", "sha256": ""}, "plan": plan}

    expanded = formats.read_event(msgspec.json.encode(stored), written_in)

    assert expanded.plan.text == "Claim: slow\nInstrument: storage:records speed x3"


@pytest.mark.parametrize("command", ["tick", "run", "status", "queue"])
def test_a_home_from_a_newer_release_is_refused_untouched(shop, command):
    used(shop)
    shop.sql("PRAGMA user_version = 99")
    before = contents(shop.home)

    assert "newer ghost-es" in shop.json(command, code=1)["error"]
    assert contents(shop.home) == before


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="emptied"),
        pytest.param(lambda data: b"\n", id="one byte"),
        pytest.param(lambda data: data[:4096], id="one page"),
        pytest.param(lambda data: data[: len(data) // 2], id="truncated"),
        pytest.param(lambda data: b"garbage!" * 4 + data[32:], id="no header"),
        pytest.param(lambda data: data[:4096] + b"\xff" * (len(data) - 4096), id="overwritten"),
    ],
)
def test_a_damaged_log_is_left_alone_and_a_backup_is_the_way_back(shop, tmp_path, damage):
    log = used(shop)
    shop.json("backup", tmp_path / "copy")
    gc.collect()
    log.write_bytes(damage(log.read_bytes()))
    before = contents(shop.home)

    for command in (["tick"], ["run"], ["status"], ["replay", "--verify"], ["backup", tmp_path / "second"]):
        assert "your latest backup" in shop.json(*command, code=1)["error"]
        gc.collect()
    process = shop.spawn("tick")  # whose exit must leave the log alone too
    errors = process.communicate()[1]
    assert process.returncode == 1
    assert "your latest backup" in errors
    assert contents(shop.home) == before
    assert not (tmp_path / "second").exists()

    shutil.copy(tmp_path / "copy/events.db", log)
    assert shop.json("replay", "--verify")["ok"]


def test_a_deleted_log_is_not_begun_again_beside_its_ghosts(shop):
    used(shop).unlink()

    assert "would forget what was spent" in shop.json("run", code=1)["error"]
    assert not (shop.home / "events.db").exists()


def test_a_damaged_row_names_its_table_and_a_tick_tells_the_hook_once(shop):
    shop.configure(tables='[hooks]\nattention = ["sh", "-c", "cat >> told"]')
    shop.json("reject", "Polling", "--reason", "It added a third to the database's load at night.")
    shop.sql("INSERT INTO pause VALUES ('due', CAST(x'7bff' AS TEXT))")

    for _ in range(2):
        assert "DROP TABLE pause" in shop.json("tick", code=1)["error"]
    assert (shop.home / "told").read_text().count("damaged row") == 1


def test_a_backup_still_verifies_when_an_outside_sink_has_moved_on(shop, tmp_path):
    shop.configure(f'sink = "{tmp_path}/sink"\n[layers]\n"{tmp_path}/sink" = "synthetic"')
    shop.json("run")
    shop.json("backup", tmp_path / "copy")
    shop.idea("beta")
    shop.json("run")
    shop.home = tmp_path / "copy"

    assert shop.json("replay", "--verify")["notes"] == []


def test_a_locked_log_can_be_read_and_says_so_to_a_writer(shop, monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_MS", 1)
    with closing(apsw.Connection(str(used(shop)))) as other:
        other.execute("BEGIN IMMEDIATE")

        assert shop.json("status")["keys"] == {"emitted": 1}
        assert "has locked events.db" in shop.json("reject", "X", "--reason", "Y", code=1)["error"]


def test_a_read_only_home_can_be_read_and_says_so_to_a_writer(shop):
    used(shop).chmod(0o444)
    shop.home.chmod(0o555)
    as_anybody = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.geteuid() == 0)

    def ghost_es(*arguments):
        argv = [*as_anybody, sys.executable, "-m", "ghost_es", "--home", shop.home, *arguments]
        return subprocess.run(argv, capture_output=True, text=True)

    assert "all agree" in ghost_es("replay", "--verify").stdout
    assert "1 emitted" in ghost_es("status", "--line").stdout
    assert "writable, then run this again" in ghost_es("reject", "X", "--reason", "Y").stderr
    assert [path.name for path in shop.home.glob("events.db*")] == ["events.db"]


def test_a_full_database_loses_nothing_and_goes_on_when_there_is_room(shop, monkeypatch):
    used(shop)
    events, connect = shop.events(), database.connect

    def with_no_room(path):
        (db := connect(path)).pragma("max_page_count", db.pragma("page_count"))
        return db

    with monkeypatch.context() as patch:
        patch.setattr(database, "connect", with_no_room)
        assert "Free some space" in shop.json("reject", "X", "--reason", "long " * 1900, code=1)["error"]

    assert shop.events() == events
    assert shop.json("reject", "X", "--reason", "long " * 1900)["id"]


def test_a_backup_taken_during_a_run_is_a_home_that_verifies_and_finishes_the_run(shop, tmp_path):
    shop.json("run")
    shop.idea("beta")
    process = stalled_in_distil(shop)
    try:
        shop.json("backup", tmp_path / "copy")
    finally:
        kill(process)
    shutil.copytree(shop.home / "docs", tmp_path / "copy/docs")
    shop.home, shop.sink = tmp_path / "copy", tmp_path / "copy/memory/synthetic"

    assert shop.json("replay", "--verify")["notes"] == []
    assert shop.outcome("run") == "emitted"
    assert len(shop.memories()) == len(shop.events("BuildStarted")) == 2


@pytest.mark.parametrize("place", ["", "docs/copy", "memory/synthetic/copy", "ghosts/copy"])
def test_a_backup_overwrites_nothing_and_stays_out_of_what_is_read(shop, place):
    assert "Name a" in shop.json("backup", shop.home / place, code=2)["error"]


def test_export_is_one_line_of_json_for_each_event(shop, tmp_path):
    shop.json("reject", "A\x1b[2J\u2028title", "--reason", "Two\nlines, and a reason that is exact enough.")
    shop.json("run")

    printed = shop.cli("export").out
    lines = [json.loads(line) for line in printed.splitlines()]

    assert [line.pop("hash") for line in lines] == [hash.hex() for (hash,) in shop.sql("SELECT hash FROM events")]
    assert lines == shop.events()
    assert shop.json("export", "--output", tmp_path / "events.jsonl")["events"] == len(lines)
    assert (tmp_path / "events.jsonl").read_text() == printed
    assert "overwrites nothing" in shop.json("export", "--output", tmp_path / "events.jsonl", code=2)["error"]
