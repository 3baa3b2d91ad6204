"""The builders: model.py works in this process, and outside.py starts another program."""

from pathlib import Path

from ghost_es.core.errors import AttemptFailed
from ghost_es.storage.files import is_plain_file

STALLED_FROM_S = 120


class TimedOut(AttemptFailed):
    def __init__(self, timeout: str) -> None:
        super().__init__(f"The seat was still working at its timeout of {timeout}.")


def has_experiment(directory: Path) -> bool:
    return is_plain_file(directory / "run.sh")
