"""The life of a key, as one table. An event that is not in it is never appended, and never replays."""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Final, Literal, get_args

from ghost_es.core import events as e
from ghost_es.core.errors import GhostError

if TYPE_CHECKING:
    from transitions import Machine

Running = Literal["started", "specified", "building", "built", "measured", "drafted", "distilled"]
KeyState = Literal["new", "queued", "failed", "declined", "parked", Running, "emitted", "withdrawn", "superseded"]

NEW: Final = "new"
SAME: Final = "="
ATTEMPTS = 2
STATES: list[KeyState] = [*get_args(KeyState)]
RUNNABLE: list[KeyState] = ["queued", "failed", "declined"]
UNBUILT: list[KeyState] = [*RUNNABLE, "parked"]
RUNNING: list[KeyState] = [*get_args(Running)]
BUILD_DONE: list[KeyState] = ["built", "measured", "drafted", "distilled"]

# fmt: off
TABLE: list[tuple[type[e.KeyEvent], list[KeyState], KeyState | Literal["="]]] = [
    # event              from                                              to
    (e.IdeaSeen,         [NEW, "withdrawn"],                               "queued"),
    (e.IdeaSeen,         [*UNBUILT, "emitted"],                            SAME),
    (e.IdeaSuperseded,   [*UNBUILT, "emitted", "withdrawn"],               "superseded"),
    (e.IdeaWithdrawn,    UNBUILT,                                          "withdrawn"),
    (e.IdeaUnlisted,     ["emitted"],                                      SAME),
    (e.KeyPinned,        RUNNABLE,                                         SAME),
    (e.KeySkipped,       UNBUILT,                                          SAME),
    (e.KeyUnskipped,     UNBUILT,                                          SAME),
    (e.KeyReopened,      ["emitted"],                                      "queued"),
    (e.KeyBuiltElsewhere, [*UNBUILT, "emitted"],                           "emitted"),
    (e.WorkLost,         RUNNABLE,                                         SAME),

    (e.RunStarted,       RUNNABLE,                                         "started"),
    (e.SpecExpanded,     ["started"],                                      "specified"),
    (e.SpecReused,       ["started"],                                      "specified"),
    (e.BuildStarted,     ["specified"],                                    "building"),
    (e.BuildFinished,    ["building"],                                     "built"),
    (e.PackagesAdded,    ["building"],                                     SAME),
    (e.BuildSuspended,   ["building"],                                     SAME),
    (e.BuildReused,      ["started"],                                      "built"),
    (e.EvidenceMeasured, ["built"],                                        "measured"),
    (e.EvidenceReused,   ["built"],                                        "measured"),
    (e.DraftWritten,     ["measured"],                                     "drafted"),
    (e.DraftTurnedDown,  ["drafted"],                                      "measured"),
    (e.MemoryDistilled,  ["drafted", "measured"],                          "distilled"),  # measured: up to format 2
    (e.MemoryEmitted,    ["distilled"],                                    "emitted"),

    (e.BuildDeclined,    ["started", "building"],                          "declined"),
    (e.BuildFailed,      ["started", "specified", "building", "built"],    "failed"),
    (e.BuildFailed,      ["measured", "drafted"],                          "failed"),  # it missed the point
    (e.ValidationFailed, ["measured", "drafted", "distilled"],             "failed"),
    (e.RunAborted,       RUNNING,                                          "queued"),
    (e.RunWaiting,       BUILD_DONE,                                       SAME),
    (e.RunResumed,       RUNNING,                                          SAME),
    (e.KeyParked,        [*RUNNABLE, *RUNNING],                            "parked"),
    (e.KeyUnparked,      ["parked"],                                       "queued"),
]
# fmt: on

_NEXT: dict[tuple[str, str], KeyState] = {
    (state, event.__name__): state if to == SAME else to for event, sources, to in TABLE for state in sources
}


def _has_an_attempt_left(attempts_left: int) -> bool:
    return attempts_left > 0


CONDITIONS = {e.RunStarted.__name__: _has_an_attempt_left}  # a key is retried once


class Refused(GhostError):
    def __init__(self, event: str, circumstance: str) -> None:
        super().__init__(f"{event} cannot happen {circumstance}. Check the log: ghost-es replay --verify")


def next_state(state: KeyState, event: str, attempts_left: int = ATTEMPTS) -> KeyState:
    """The table as a lookup, a hundred times quicker than the Machine, for folding the log."""
    after = _NEXT.get((state, event))
    if not after or (event in CONDITIONS and not CONDITIONS[event](attempts_left)):
        raise _refused(state, event, attempts_left)
    return after


def check(state: KeyState, event: str, attempts_left: int = ATTEMPTS) -> None:
    """Put a new event to the key's machine, restored to its state."""
    from transitions import MachineError

    machine = _machine()
    machine.set_state(state)
    with suppress(MachineError):
        if machine.dispatch(event, attempts_left):
            return
    raise _refused(state, event, attempts_left)


def _refused(state: KeyState, event: str, attempts_left: int) -> Refused:
    return Refused(event, f"to a key that is {state}" + ("" if attempts_left > 0 else ", with no attempt left"))


@cache
def _machine() -> "Machine":
    from transitions import Machine

    return Machine(
        states=STATES,
        transitions=[
            {"trigger": event.__name__, "source": sources, "dest": to, "conditions": CONDITIONS.get(event.__name__)}
            for event, sources, to in TABLE
        ],
        initial=NEW,
        auto_transitions=False,
        ignore_invalid_triggers=False,
    )
