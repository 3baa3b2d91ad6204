"""The life of a key, as one table. An event that is not in it is never appended, and never replays."""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Final, Literal, get_args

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
TABLE: list[tuple[str, list[KeyState], KeyState | Literal["="]]] = [
    # event              from                                              to
    ("IdeaSeen",         [NEW, "withdrawn"],                               "queued"),
    ("IdeaSeen",         [*UNBUILT, "emitted"],                            SAME),
    ("IdeaSuperseded",   [*UNBUILT, "emitted", "withdrawn"],               "superseded"),
    ("IdeaWithdrawn",    UNBUILT,                                          "withdrawn"),
    ("IdeaUnlisted",     ["emitted"],                                      SAME),
    ("KeyPinned",        RUNNABLE,                                         SAME),
    ("KeySkipped",       UNBUILT,                                          SAME),
    ("KeyUnskipped",     UNBUILT,                                          SAME),
    ("KeyReopened",      ["emitted"],                                      "queued"),
    ("KeyBuiltElsewhere", [*UNBUILT, "emitted"],                           "emitted"),
    ("WorkLost",         RUNNABLE,                                         SAME),

    ("RunStarted",       RUNNABLE,                                         "started"),
    ("SpecExpanded",     ["started"],                                      "specified"),
    ("SpecReused",       ["started"],                                      "specified"),
    ("BuildStarted",     ["specified"],                                    "building"),
    ("BuildFinished",    ["building"],                                     "built"),
    ("PackagesAdded",    ["building"],                                     SAME),
    ("BuildSuspended",   ["building"],                                     SAME),
    ("BuildReused",      ["started"],                                      "built"),
    ("EvidenceMeasured", ["built"],                                        "measured"),
    ("EvidenceReused",   ["built"],                                        "measured"),
    ("DraftWritten",     ["measured"],                                     "drafted"),
    ("DraftTurnedDown",  ["drafted"],                                      "measured"),
    ("MemoryDistilled",  ["drafted", "measured"],                          "distilled"),  # measured: up to format 2
    ("MemoryEmitted",    ["distilled"],                                    "emitted"),

    ("BuildDeclined",    ["started", "building"],                          "declined"),
    ("BuildFailed",      ["started", "specified", "building", "built"],    "failed"),
    ("BuildFailed",      ["measured", "drafted"],                          "failed"),  # it missed the point
    ("ValidationFailed", ["measured", "drafted", "distilled"],             "failed"),
    ("RunAborted",       RUNNING,                                          "queued"),
    ("RunWaiting",       BUILD_DONE,                                       SAME),
    ("RunResumed",       RUNNING,                                          SAME),
    ("KeyParked",        [*RUNNABLE, *RUNNING],                            "parked"),
    ("KeyUnparked",      ["parked"],                                       "queued"),
]
# fmt: on

_NEXT: dict[tuple[str, str], KeyState] = {
    (state, event): state if to == SAME else to for event, sources, to in TABLE for state in sources
}


def _has_an_attempt_left(attempts_left: int) -> bool:
    return attempts_left > 0


CONDITIONS = {"RunStarted": _has_an_attempt_left}  # a key is retried once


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
            {"trigger": event, "source": sources, "dest": to, "conditions": CONDITIONS.get(event)}
            for event, sources, to in TABLE
        ],
        initial=NEW,
        auto_transitions=False,
        ignore_invalid_triggers=False,
    )
