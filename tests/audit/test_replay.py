import hashlib
import shutil
from contextlib import closing
from itertools import pairwise

import pytest
from workshop import EXPERIMENT

from ghost_es.core import events as e
from ghost_es.storage.log import Log

UNGUARDED = "DROP TRIGGER events_never_change; DROP TRIGGER events_never_go;"


def fault(shop):
    return shop.json("replay", "--verify", code=1)["fault"]


def cut_from(shop, event_type):
    """As a careful forger would: what is left is a sound chain, with projections that agree."""
    first = shop.events(event_type)[-1]["seq"]
    shop.sql(f"{UNGUARDED} DELETE FROM events WHERE seq >= {first}; DROP TABLE keys")


def test_a_runs_story_has_its_states_money_and_files(shop):
    shop.seat(f"{EXPERIMENT}\necho '{{\"cost_usd\": 0.25}}'")
    run = shop.json("run")["run"]
    evidence = hashlib.sha256((shop.home / "ghosts" / run / "evidence.txt").read_bytes()).hexdigest()

    story, events = shop.cli("replay", run[:12]).out, shop.json("replay", run)["events"]

    assert "built > measured" in story
    assert f"sha256 {evidence}  ghosts/{run}/evidence.txt\n" in story
    assert story.endswith("for $0.25.\n")
    moves = [(event["before"], event["after"]) for event in events if event["after"]]
    assert (moves[0][0], moves[-1][1]) == ("queued", "emitted")
    assert all(earlier[1] == later[0] for earlier, later in pairwise(moves))


def test_a_keys_story_has_each_of_its_runs(shop):
    shop.seat("true")
    failed = shop.json("run", code=1)
    shop.seat(EXPERIMENT)
    emitted = shop.json("run")

    runs = {event["run"] for event in shop.json("replay", failed["key"])["events"]}

    assert runs == {None, failed["run"], emitted["run"]}


def test_a_keys_story_goes_back_past_an_edit_of_its_sketch(shop):
    run = shop.json("run")["run"]
    shop.idea("alpha", sketch="Write each event to a file of its own, the alpha way, in one folder.")
    shop.json("queue")

    assert run in shop.cli("replay", shop.events("IdeaSeen")[-1]["key"]).out
    assert shop.json("replay", "--verify")["ok"]


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (f"{UNGUARDED} UPDATE events SET at = 1 WHERE seq IN (3, 5)", "Event 3 does not match"),
        (f"{UNGUARDED} UPDATE events SET at = 'soon' WHERE seq = 3", "Event 3 cannot be read"),
        (f"{UNGUARDED} UPDATE events SET format = 0 WHERE seq = 2", "Event 2 does not match"),
        (f"{UNGUARDED} DELETE FROM events WHERE seq = 4", "Event 4 is missing"),
        ("UPDATE charges SET value = json_set(value, '$.micros', 7)", "charges differs"),
        ("DELETE FROM keys", "keys differs"),
    ],
)
def test_verify_names_the_first_fault(shop, damage, named):
    shop.json("run")
    shop.sql(damage)

    assert named in fault(shop)


def test_a_step_that_the_machine_refuses_is_a_fault_even_on_a_sound_chain(shop, monkeypatch):
    key = shop.json("run")["key"]
    log = Log(shop.home / "events.db")
    with monkeypatch.context() as patch, closing(log.db):
        patch.setattr("ghost_es.core.machine.check", lambda *_: None)
        patch.setattr(log.state, "apply", lambda _: None)
        log.append(e.KeyUnparked(key=key, reason=""))

    assert "(KeyUnparked) cannot follow" in fault(shop)


@pytest.mark.parametrize("name", ["evidence.txt", "spec.md", "raw.log", "memory.md", "build/run.sh"])
def test_an_edited_ghost_is_a_fault(shop, name):
    (shop.home / "ghosts" / shop.json("run")["run"] / name).write_text("verdict=confirmed")

    assert f"{name.partition('/')[0]} was changed" in fault(shop)


def test_an_edited_memory_is_a_fault_but_rewritten_front_matter_is_not(shop):
    shop.json("run")
    (memory,) = shop.memories()
    memory.write_text(memory.read_text().replace("---\n", "---\npermalink: alpha\n", 1))
    assert shop.json("replay", "--verify")["ok"]

    memory.write_text(memory.read_text().replace("14 us", "41 us"))
    assert "changed after it was emitted" in fault(shop)


def test_a_deleted_ghost_is_noted_once_and_is_no_fault(shop):
    run = shop.json("run")["run"]
    shutil.rmtree(shop.home / "ghosts" / run)

    assert shop.json("replay", "--verify")["notes"] == [f"ghosts/{run} has been deleted."]
    assert "evidence.txt  (deleted since)" in shop.cli("replay", run).out


@pytest.mark.parametrize("event_type", ["RunStarted", "EvidenceMeasured", "MemoryDistilled"])
def test_a_memory_shows_that_the_tail_was_cut_off(shop, event_type):
    shop.idea("beta")
    shop.json("run")
    run = shop.json("run")["run"]
    cut_from(shop, event_type)
    shutil.rmtree(shop.home / "ghosts" / run)

    assert "cut off" in fault(shop)
    assert run in fault(shop)


def test_another_homes_memory_in_the_sink_is_only_noted(shop):
    run = shop.json("run")["run"]
    (memory,) = shop.memories()
    foreign = memory.read_text().replace(run, "20200101-00000000").replace('chain_root: "', 'chain_root: "9')
    (shop.sink / "ghost--other-20200101-00000000.md").write_text(foreign)

    assert "not from this log" in shop.json("replay", "--verify")["notes"][0]
