"""A paid run dies at each of its writes in turn, and the home must recover."""

import gc
from collections import Counter
from contextlib import closing

import apsw
import pytest
from proofs.crash import recovery
from proofs.crash.fuse import DIED
from proofs.crash.scene import CADENCE_S
from proofs.stand_ins import Reply

from ghost_es.pipeline import emit

MAX_TRIES = 5
SAMPLE_STRIDE = 29


def a_tick_that_emits(scene):
    scene.pass_all_gates()
    scene.idea("idea1")
    return "tick", {"emitted": 2}


def a_decline_then_a_second_failure(scene):
    scene.pass_all_gates()
    scene.idea("idea2", Reply("writes nothing", 100_000))
    assert scene.command("tick")["outcome"] == "failed"
    scene.idea("idea1", Reply("declines", 100_000))
    scene.now += CADENCE_S
    return "tick", {"emitted": 1, "declined": 1, "parked": 1}


def the_first_run_of_a_new_home(scene):
    scene.idea("idea1")
    return "run", {"emitted": 1}


def sweep(scene, story, chosen):
    """Returns how many points of each kind it died at."""
    command, keys = story(scene)
    points, tally = scene.points_of(command), Counter()
    for number, (kind, name) in chosen(points):
        try:
            assert scene.play(command, number) == DIED
            tally.update([kind, *recover(scene, command, keys)])
        except AssertionError as failure:
            failure.add_note(f"It died at point {number} of {len(points)}: {kind} {name}")
            raise
        gc.collect()
    return tally


def recover(scene, command, keys):
    sink, asked_before = scene.home / "memory/synthetic", len(scene.witnessed("calls"))
    transcripts = scene.home.glob("ghosts/*/transcript.txt")
    was_finished = any("idea1" in transcript.with_name("spec.md").read_text() for transcript in transcripts)
    for memory in sink.glob("*.md"):  # a store could look at this very moment
        recovery.check_marks(memory)
    for _ in range(MAX_TRIES):
        if scene.command(command)["outcome"] == "idle":
            break
        scene.now += CADENCE_S

    replay, calls = scene.command("replay", "--verify"), scene.witnessed("calls")
    assert replay["ok"], replay
    assert scene.command("status")["keys"] == keys
    with closing(apsw.Connection(str(scene.home / "events.db"))) as db:
        chain = [[seq, link.hex()] for seq, link in db.execute("SELECT seq, hash FROM events")]
    assert all(head in chain for head in scene.witnessed("committed") if head[0]), "an event was lost"
    recovery.check_memories(replay["events"], sink)
    recovery.check_builds(replay["events"], [title for stage, title, *_ in calls if stage == "build"])
    recovery.check_ledger(replay["events"], sum(cost_micros for *_, cost_micros in calls))
    assert scene.witnessed("ingested")[-1] == scene.sink_files()

    before, after = ({tuple(call[:2]) for call in part} for part in (calls[:asked_before], calls[asked_before:]))
    built_again = ("build", "idea1") in before & after
    assert not (was_finished and built_again), "a finished build was paid for twice"
    return ["(asked again)"] if built_again else []


@pytest.mark.exhaustive
@pytest.mark.parametrize("story", [a_tick_that_emits, a_decline_then_a_second_failure, the_first_run_of_a_new_home])
def test_a_home_recovers_from_a_death_at_every_write(scene, story):
    tally = sweep(scene, story, chosen=list)

    points = sum(count for kind, count in tally.items() if kind.startswith(("database", "file")))
    print(f"\n{story.__name__}: {points} crash points", dict(sorted(tally.items())))
    assert {"database write", "database torn write", "database sync", "file write", "file rename"} <= set(tally)


def test_a_home_recovers_from_a_death_at_a_sample_of_writes(scene):
    assert sweep(scene, a_tick_that_emits, chosen=lambda points: points[::SAMPLE_STRIDE]).total() > 10


def test_a_build_that_finished_just_before_a_death_is_adopted(scene):
    def just_after_its_transcript(points):
        return [points[max(number for number, (_, name) in points if "transcript" in name)]]

    assert "(asked again)" not in sweep(scene, a_tick_that_emits, chosen=just_after_its_transcript)


def in_the_sink(points):
    return [(number, (kind, name)) for number, (kind, name) in points if "ghost--" in name]


def test_a_death_in_the_provenance_gate_leaves_nothing_in_the_sink(scene):
    assert sweep(scene, the_first_run_of_a_new_home, chosen=lambda points: in_the_sink(points)[2:3])


def test_three_deaths_in_emit_leave_no_part_of_a_memory_in_the_sink(scene):
    a_tick_that_emits(scene)
    for _ in range(3):
        torn = next(number for number, (kind, _) in in_the_sink(scene.points_of("tick")) if "torn" in kind)
        assert scene.play("tick", torn) == DIED

    assert "crashed 3 times" in scene.command("tick")["reason"]
    recovery.check_memories(scene.command("replay")["events"], scene.home / "memory/synthetic")


def test_the_sweep_catches_a_memory_that_is_not_written_atomically(scene, monkeypatch):
    def write_in_place(path, text):
        path.write_text(text)

    monkeypatch.setattr(emit, "write_atomically", write_in_place)

    with pytest.raises(AssertionError, match="not a whole memory"):
        sweep(scene, a_tick_that_emits, chosen=in_the_sink)
