"""What a ghost is given beyond the system: the team's code, the plan's packages and its document."""

from pathlib import Path
from typing import NamedTuple, Protocol

from ghost_es.core.events import BuildInputs, File, Plan
from ghost_es.ports.sandbox import Supplies


class Snapshot(NamedTuple):
    commit: str
    tree: Path
    left_out: str  # in words; empty if nothing was


class Supplier(Protocol):
    def head(self) -> str | None:
        """The source's commit; None if the config names no source."""

    def source(self) -> Snapshot | None:
        """The team's code at that commit."""

    def gather(self, plan: Plan) -> BuildInputs:
        """Fetches what a build needs, and says exactly what that was. Raises PlanFailed or Fault."""

    def supplies(self, inputs: BuildInputs | None, document: File | None) -> Supplies:
        """Fetches again whatever has left the cache."""
