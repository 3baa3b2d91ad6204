"""What really happened in a simulated home, as the people and the stand-ins saw it."""

from typing import NamedTuple

from proofs.choices import Choices
from proofs.stand_ins import Call, Reply


class Began(NamedTuple):
    """A process started, when the log had `seq` events."""

    seq: int
    at: int
    command: str
    choices: Choices


class Asked(NamedTuple):
    seq: int
    at: int
    call: Call
    reply: Reply
