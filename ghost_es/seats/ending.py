"""Whose fault it was, when a seat's process ended badly."""

from pathlib import Path
from typing import TYPE_CHECKING

from ghost_es.errors import AttemptFailed
from ghost_es.files import is_plain_file
from ghost_es.money.purse import OverCap
from ghost_es.sandbox.process import Finished

if TYPE_CHECKING:
    from ghost_es.gateway import Gateway


def blame_the_limits(finished: Finished, timeout: str) -> None:
    if finished.stopped == "timeout":
        raise AttemptFailed(f"The seat was still working at its timeout of {timeout}.")
    if finished.stopped == "output":
        raise AttemptFailed("The seat printed more than its limit, and was stopped.")


def blame_the_surroundings(gateway: "Gateway", directory: Path, *, succeeded: bool) -> None:
    """A build that the cap cut short goes on if it got as far as run.sh. One that the API cut short does not."""
    if over_cap := gateway.relay.over_cap:
        require_experiment(directory, over_cap)
    elif gateway.relay.fault and not (succeeded and is_plain_file(directory / "run.sh")):
        raise gateway.relay.fault


def require_experiment(directory: Path, over_cap: OverCap) -> None:
    if not is_plain_file(directory / "run.sh"):
        raise over_cap
