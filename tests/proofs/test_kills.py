"""Real processes, with real seats, stores and sandboxes: killed in each stage, and raced against each other."""

import json
import subprocess
import time
from contextlib import suppress

import pytest
from freezegun import freeze_time
from proofs.crash import recovery
from workshop import EXPERIMENT, draft

PAYS = "echo '{\"cost_usd\": 0.25}'"
STALLS = "touch stalled; sleep 60"
# Nothing outside runs during emit, so the process stops itself there, one side or the other of the rename.
STOPS_IN_EMIT = """
import os, pathlib, signal
replace = pathlib.Path.replace
def stop(): pathlib.Path({marker!r}).touch(); os.kill(os.getpid(), signal.SIGSTOP)
def stopping(path, target):
    if "ghost--" not in path.name: return replace(path, target)
    {rename_first} and replace(path, target)
    stop()
pathlib.Path.replace = stopping
"""


def equip(shop, stalls_in=None):
    """The store keeps a copy of the sink. An experiment stalls only until it has been killed once."""

    def stall(stage):
        return STALLS if stage == stalls_in else ":"

    first_rerun = f"{{ echo '[ -e stalled ] || {{ {stall('rerun')}; }}'; cat run.sh; }} > new.sh; mv new.sh run.sh"
    shop.expander(f"{stall('expand')}; echo 'Experiment: time a lookup as the directory grows.'")
    shop.seat(f"{PAYS}; touch paid\n{stall('build')}\n{EXPERIMENT}\n{first_rerun}")
    shop.distiller(draft(), before=stall("distil"))
    (shop.tools / "ingest.sh").write_text(f'{stall("ingest")}; rm -rf store; cp -r "$GHOST_SINK" store')
    store = f'ingest = ["sh", "{shop.tools}/ingest.sh"]\nrecall = ["sh", "-c", "grep -rh $0 store"]'
    shop.configure(tables=f'[recall]\nstore = "command"\n{store}')


def kill_once_stalled(shop):
    process, deadline = shop.spawn("run"), time.monotonic() + 120
    try:
        while not any(shop.home.parent.rglob("stalled")):
            assert time.monotonic() < deadline
            with suppress(subprocess.TimeoutExpired):
                assert process.wait(0.05) is None, process.communicate()
        return shop.events()
    finally:
        process.kill()
        process.communicate()


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("stage", "last_event"),
    [
        ("expand", "RunStarted"),
        ("build", "CostReserved"),
        ("rerun", "BuildFinished"),
        ("distil", "EvidenceMeasured"),
        ("emit, before the rename", "MemoryDistilled"),
        ("emit, after the rename", "MemoryDistilled"),
        ("ingest", "MemoryEmitted"),
    ],
)
def test_a_home_recovers_from_sigkill_in_each_stage(shop, monkeypatch, stage, last_event):
    equip(shop)
    shop.json("gate", "executor")
    equip(shop, stalls_in=stage)
    with monkeypatch.context() as patch:
        if stage.startswith("emit"):
            code = STOPS_IN_EMIT.format(marker=str(shop.tools / "stalled"), rename_first="after" in stage)
            (shop.tools / "sitecustomize.py").write_text(code)
            patch.setenv("PYTHONPATH", str(shop.tools), prepend=":")
        before = kill_once_stalled(shop)
    assert before[-1]["type"] == last_event
    assert shop.no_process_is_left()

    equip(shop)
    outcomes = [shop.outcome("run") for _ in range(2)]

    assert outcomes == {"build": ["failed", "emitted"], "ingest": ["idle", "idle"]}.get(stage, ["emitted", "idle"])
    events, builds = shop.json("replay", "--verify")["events"], list(shop.home.glob("ghosts/*/build/paid"))
    assert events[: len(before)] == before
    assert len(builds) == (2 if stage == "build" else 1)
    recovery.check_builds(events, ["alpha"] * len(builds))
    recovery.check_ledger(events, 250_000 * len(builds))
    recovery.check_memories(events, shop.sink)
    assert [file.name for file in (shop.home / "store").iterdir()] == [file.name for file in shop.memories()]


@pytest.mark.exhaustive
def test_twenty_simultaneous_ticks_make_one_run(shop):
    with freeze_time("2020-01-01"):
        shop.pass_all_gates()
    for number in range(20):
        shop.idea(f"idea{number}")
    shop.seat(f"{PAYS}\n{EXPERIMENT}")

    ticks = [shop.spawn("tick") for _ in range(20)]
    outcomes = [json.loads(tick.communicate()[0])["outcome"] for tick in ticks]

    assert outcomes.count("emitted") == 1
    assert {"emitted", "busy"} <= set(outcomes) <= {"emitted", "busy", "not_due"}
    assert len(shop.started()) == len(shop.memories()) == 2  # with the one that was scored
    assert shop.json("status")["spend"]["total_usd"] == 0.25
    assert shop.json("replay", "--verify")["ok"]
