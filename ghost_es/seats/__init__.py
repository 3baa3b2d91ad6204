"""A seat builds a ghost. What it wrote is judged by the pipeline, never by the seat."""

from pathlib import Path
from typing import IO, Protocol

from msgspec import Struct

from ghost_es.idea import Idea
from ghost_es.money.purse import Purse
from ghost_es.sandbox import Supplies

DECLINED_FILE = "DECLINED"  # how any seat declines: it leaves this, with its reason


class Job(Struct, frozen=True, kw_only=True):
    idea: Idea
    spec: str
    method: str
    last_failure: str
    directory: Path
    supplies: Supplies
    raw_log: IO[bytes]
    timeout_s: int
    purse: Purse


class Seat(Protocol):
    trial_method: str  # the method for the executor gate's trivial build

    def prepare(self) -> None:
        """Finds or fetches what it needs. Raises Fault."""

    def command_line(self) -> list[str]:
        """What it would start, for a dry run; empty if it works in this process."""

    def method(self, idea: Idea) -> str:
        """How it will test the idea, if that is fixed before the build; else empty. Raises Declined."""

    def build(self, job: Job) -> str:
        """Returns its account of the work, for the transcript. Raises Declined, AttemptFailed or Fault."""
