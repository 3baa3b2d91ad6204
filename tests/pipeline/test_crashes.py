"""Real processes, really signalled, at the moment that a stage is seen to have begun."""

import json
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from workshop import EXPERIMENT, draft

from ghost_es.core.events import MemoryEmitted
from ghost_es.storage.log import Log


def run_until(shop, reached):
    if not (shop.home / "gates").exists():
        for gate in ("executor", "provenance"):
            shop.json("gate", gate)  # here, where it is quicker
    shop.queue()  # and so is reading the documents
    process, deadline = shop.spawn("run"), time.monotonic() + 60
    while not reached():
        assert time.monotonic() < deadline
        with suppress(subprocess.TimeoutExpired):
            assert process.wait(0.01) is None, process.communicate()
    return process


def stalled_in_distil(shop):
    shop.distiller(draft(), before="touch distil-reached; sleep 60")
    process = run_until(shop, (shop.tools / "distil-reached").exists)
    shop.distiller(draft())
    return process


def stalled_in_build(shop):
    shop.seat("echo '{\"cost_usd\": 0.25}'; sleep 60")
    return run_until(shop, lambda: any(log.read_bytes() for log in shop.home.glob("ghosts/*/raw.log")))


def kill(process):
    process.kill()
    process.communicate()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_aborts_the_run_and_uses_no_attempt(shop, how):
    process = stalled_in_build(shop)

    process.send_signal(how)
    out, err = process.communicate()

    assert (process.returncode, json.loads(out)["outcome"]) == (1, "aborted")
    assert "Traceback" not in err
    assert shop.json("status")["spend"]["total_usd"] == 0.25
    shop.seat("true")
    assert shop.outcome("run") == "failed"  # not parked: this is its first attempt


def test_an_interrupt_after_the_build_keeps_the_build(shop):
    process = stalled_in_distil(shop)
    process.send_signal(signal.SIGINT)
    process.communicate()

    assert shop.outcome("run") == "emitted"
    assert len(shop.events("BuildStarted")) == 1


def test_a_crash_in_the_build_fails_the_attempt_and_is_charged_its_reservation(shop):
    kill(stalled_in_build(shop))
    shop.seat(EXPERIMENT)

    assert "crash" in shop.json("run", code=1)["reason"]
    assert shop.json("status")["spend"]["total_usd"] == 2
    assert shop.outcome("run") == "emitted"


def test_a_crash_after_the_build_never_pays_for_it_twice(shop):
    kill(stalled_in_distil(shop))

    assert shop.outcome("run") == "emitted"
    assert len(shop.events("RunStarted", "BuildStarted")) == 2
    assert shop.json("replay", "--verify")["ok"]


@pytest.mark.exhaustive
def test_three_crashes_in_one_stage_fail_the_attempt(shop):
    for _ in range(3):
        kill(stalled_in_distil(shop))

    assert "crashed 3 times" in shop.json("run", code=1)["reason"]


def test_a_second_run_is_busy_and_reading_does_not_wait(shop):
    process = stalled_in_distil(shop)
    try:
        assert shop.json("run")["outcome"] == "busy"
        assert shop.json("status")["keys"] == {"measured": 1}
        assert shop.queue() == []
    finally:
        kill(process)


def test_a_memory_written_just_before_a_crash_is_adopted(shop, monkeypatch):
    append = Log.append

    def die_before_recording(log, *events):
        if any(isinstance(event, MemoryEmitted) for event in events):
            raise SystemExit
        append(log, *events)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Log, "append", die_before_recording)
        shop.cli("run")
    (written,) = shop.memories()

    assert shop.json("run")["memory"] == str(written)
    assert shop.memories() == [written]
    assert len(shop.prompts("distil")) == 1
