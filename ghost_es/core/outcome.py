"""How a tick or a run ended."""

from typing import Literal

from msgspec import Struct

Ending = Literal[
    "emitted", "not_due", "idle", "busy", "failed", "parked", "declined", "aborted", "waiting", "paused", "gated"
]


class Outcome(Struct, frozen=True):
    outcome: Ending
    reason: str = ""
    run: str | None = None
    key: str | None = None
    memory: str | None = None
    plan: dict[str, str] | None = None  # of a dry run
    bugs: tuple[dict[str, str], ...] = ()  # those that were found, or came back: the id, title and first file of each

    @property
    def exit_code(self) -> int:
        if self.outcome in ("paused", "gated"):
            return 3
        return 0 if self.outcome in ("emitted", "not_due", "idle", "busy") else 1
