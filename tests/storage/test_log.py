import subprocess
import sys

import apsw
import msgspec
import pytest

from ghost_es.core import events as e
from ghost_es.core import machine
from ghost_es.storage.log import Log


def test_the_machine_and_its_lookup_agree_on_every_state_and_event():
    key_events = [kind.__name__ for kind in e.EVENT_TYPES if issubclass(kind, e.KeyEvent)]
    assert set(key_events) == {event.__name__ for event, _, _ in machine.TABLE}
    assert {state for _, sources, to in machine.TABLE for state in (*sources, to)} == {*machine.STATES, machine.SAME}

    def allows(step, state, event):
        try:
            step(state, event)
        except machine.Refused:
            return False
        return True

    for state in machine.STATES:
        for event in key_events:
            assert allows(machine.check, state, event) == allows(machine.next_state, state, event)


def test_a_refused_event_is_not_appended_and_takes_its_batch_with_it():
    log = Log()

    with pytest.raises(machine.Refused):
        log.append(e.CapPaused(run="r", reason=""), e.BuildFailed(key="unseen", run="r", reason=""))

    assert list(log.records()) == []
    assert log.state.spend.pause() is None


def test_an_event_that_would_not_replay_is_not_appended():
    log = Log()

    with pytest.raises(msgspec.ValidationError):
        log.append(e.CostCharged(reservation="", run="", stage="build", model="", micros=float("nan")))

    assert list(log.records()) == []


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET at = 0",
        "DELETE FROM events",
        "REPLACE INTO events (seq, at, data, hash) VALUES (1, 0, '{}', x'')",
        "INSERT INTO events (seq, at, data, hash) VALUES (5, 0, '{}', x'')",
    ],
)
def test_rows_are_guarded(statement):
    log = Log()
    log.append(e.TimerDisabled())

    with pytest.raises(apsw.ConstraintError):
        log.db.execute(statement)


def test_processes_that_open_and_append_at_once_keep_one_chain(tmp_path):
    code = (
        "import pathlib; from ghost_es.core import events; from ghost_es.storage import log\n"
        f"shared = log.Log(pathlib.Path({str(tmp_path)!r}, 'events.db'))\n"
        "for _ in range(40): shared.append(events.TimerDisabled())"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(4)]

    assert [writer.wait() for writer in writers] == [0] * 4
    assert len(list(Log(tmp_path / "events.db").records())) == 160
