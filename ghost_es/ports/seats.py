"""A seat builds a ghost. What it wrote is judged by the pipeline, never by the seat."""

from pathlib import Path
from typing import IO, Protocol

from msgspec import Struct, field

from ghost_es.core.idea import Idea
from ghost_es.money.budget import Budget
from ghost_es.ports.models import Turn
from ghost_es.ports.sandbox import Supplies

LAST_WORDS = "\n===== The builder's last words =====\n"  # in a transcript, what follows is all that the distiller gets
PACKAGES_FILE = "PACKAGES"  # a builder asks for more by leaving this and stopping


class BuildTask(Struct, frozen=True, kw_only=True):
    idea: Idea  # for the executor gate, a trivial one with no key
    spec: str
    last_failure: str = ""
    directory: Path
    supplies: Supplies
    raw_log: IO[bytes]
    timeout_s: int
    budget: Budget
    # A seat that works in steps adds each one here, and after an outage finds those that it had taken.
    steps: list[Turn] = field(default_factory=list)


class Seat(Protocol):
    def prepare(self) -> None:
        """Finds or fetches what it needs. Raises Fault."""
        return

    def command_line(self) -> list[str]:
        """What it would start, for a dry run; empty if it works in this process."""
        return []

    def build(self, task: BuildTask) -> str:
        """Returns its account of the work, for the transcript. Raises Declined, AttemptFailed or Fault."""
