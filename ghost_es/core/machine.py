"""The life of a key, as one table. An event that is not in it is never appended, and never replays."""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from ghost_es.core.errors import GhostError

if TYPE_CHECKING:
    from transitions import Machine

NEW = "new"
SAME = "="
ATTEMPTS = 2

RUNNABLE = ["queued", "failed", "declined"]
UNBUILT = [*RUNNABLE, "parked"]
BUILD_DONE = ["built", "measured", "drafted", "distilled"]
RUNNING = ["started", "specified", "building", *BUILD_DONE]
GONE = ["withdrawn", "superseded"]
STATES = [NEW, *UNBUILT, *RUNNING, "emitted", *GONE]

# fmt: off
TABLE: list[tuple[str, list[str], str]] = [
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

_NEXT = {(state, event): state if to == SAME else to for event, sources, to in TABLE for state in sources}


def _has_an_attempt_left(attempts_left: int) -> bool:
    return attempts_left > 0


CONDITIONS = {"RunStarted": _has_an_attempt_left}  # a key is retried once


class Refused(GhostError):
    def __init__(self, event: str, circumstance: str) -> None:
        super().__init__(f"{event} cannot happen {circumstance}. Check the log: ghost-es replay --verify")


def next_state(state: str, event: str, attempts_left: int = ATTEMPTS) -> str:
    """The table as a lookup, a hundred times quicker than the Machine, for folding the log."""
    after = _NEXT.get((state, event))
    if not after or (event in CONDITIONS and not CONDITIONS[event](attempts_left)):
        raise _refused(state, event, attempts_left)
    return after


def check(state: str, event: str, attempts_left: int = ATTEMPTS) -> None:
    """Put a new event to the key's machine, restored to its state."""
    from transitions import MachineError

    machine = _machine()
    machine.set_state(state)
    with suppress(MachineError):
        if machine.dispatch(event, attempts_left):
            return
    raise _refused(state, event, attempts_left)


def _refused(state: str, event: str, attempts_left: int) -> Refused:
    return Refused(event, f"to a key that is {state}" + ", with no attempt left" * (attempts_left < 1))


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
