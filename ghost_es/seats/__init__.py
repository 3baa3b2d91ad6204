"""A seat builds a ghost. What it wrote is judged by the pipeline, never by the seat."""

from pathlib import Path
from typing import IO, Protocol

from msgspec import Struct

from ghost_es.idea import Idea


class Meter(Struct):
    """What a build may cost, and what the seat has reported so far."""

    allowed_micros: int
    spent_micros: int = 0
    reports: int = 0
    unreadable: bool = False
    cut_short: bool = False

    def absorb(self, other: "Meter | None") -> None:
        """Takes on the reading of another process's meter, which is lost if that process died."""
        if other is None:
            self.unreadable = True
        else:
            self.spent_micros, self.reports = other.spent_micros, other.reports
            self.unreadable, self.cut_short = other.unreadable, other.cut_short


class Job(Struct, frozen=True, kw_only=True):
    idea: Idea
    spec: str
    method: str
    last_failure: str
    directory: Path
    raw_log: IO[bytes]
    timeout_s: int
    meter: Meter


class Seat(Protocol):
    trial_method: str  # the method for the executor gate's trivial build

    def prepare(self) -> None:
        """Finds or fetches what it needs. Raises Fault."""

    def method(self, idea: Idea) -> str:
        """How it will test the idea, if that is fixed before the build; else empty. Raises Declined."""

    def build(self, job: Job) -> str:
        """Returns its account of the work, for the transcript. Raises Declined, AttemptFailed or Fault."""
