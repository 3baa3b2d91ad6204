"""One file for each seat, and what they share: whose fault it was when one left no experiment."""

from pathlib import Path
from typing import TYPE_CHECKING

from ghost_es.core.config import seconds
from ghost_es.core.errors import AttemptFailed, Fault
from ghost_es.money.budget import OverCap
from ghost_es.ports.sandbox import Finished
from ghost_es.storage.files import is_plain_file

if TYPE_CHECKING:
    from ghost_es.adapters.gateway.server import Ending

STALLED_FROM_S = 120


def blame_the_limits(finished: Finished, timeout: str, *, silent_s: float) -> None:
    """`silent_s` is how long the seat had been waiting for its model."""
    if finished.stopped == "timeout" and silent_s >= min(STALLED_FROM_S, seconds(timeout) / 2):
        raise Fault(f"The API had stalled for {silent_s:.0f} s when the seat's timeout came.\nTry again later.")
    if finished.stopped == "timeout":
        raise AttemptFailed(f"The seat was still working at its timeout of {timeout}.")
    if finished.stopped == "output":
        raise AttemptFailed("The seat printed more than its limit, and was stopped.")


def blame_the_surroundings(calls: "Ending", directory: Path, *, succeeded: bool) -> None:
    """A build that the cap cut short goes on if it got as far as run.sh. One that the API cut short does not."""
    if calls.over_cap:
        require_experiment(directory, calls.over_cap)
    elif calls.error and not (succeeded and is_plain_file(directory / "run.sh")):
        raise AttemptFailed(str(calls.error).partition("\n")[0]) if calls.is_the_seats_fault else calls.error


def require_experiment(directory: Path, over_cap: OverCap | None = None) -> None:
    if not is_plain_file(directory / "run.sh"):
        raise over_cap or OverCap("The seat was stopped at its cap, before it had left a run.sh.")
