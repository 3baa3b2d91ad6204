"""A seat builds a ghost, or declines to. What it wrote is judged by the pipeline, never by the seat."""

import re
from pathlib import Path
from typing import IO, Protocol

from msgspec import Struct, field

from ghost_es.core.errors import Declined
from ghost_es.core.idea import Idea
from ghost_es.core.text import one_line, redact
from ghost_es.money.budget import Budget
from ghost_es.ports.models import Turn
from ghost_es.ports.sandbox import Supplies

LAST_WORDS = "\n===== The builder's last words =====\n"  # in a transcript, what follows is all that the distiller gets
PACKAGES_FILE = "PACKAGES"  # a builder asks for more by leaving this and stopping
DECLINED_FILE = "DECLINED"  # how any seat declines: it leaves this, with its reason
MAX_REASON_CHARS = 600
_SHIPPED = re.compile(r"^\W*shipped\b|(?<!nothing )\b(?:ha(?:s|ve|d)(?: been)?|was|already|since) shipped\b", re.I)
_DECLINED = re.compile(r"^[ #]{0,8}[*_`]{0,3}declined[*_`]{0,2}(?:[:.]| [-–—]|$)[*_`]{0,2}", re.I | re.M)
_PLANS = re.compile(r"^[ *_]{0,8}(?:#|\||[-*+] |\d+[.)] |(?:claim|experiment|\w+ if)[*_]{0,2}:)", re.I | re.M)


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
        """Returns the transcript of its work. Raises Declined, AttemptFailed or Fault."""


def decline_for(reason: str, *, by_expander: bool = False) -> Declined:
    """A model is asked to start with "Shipped:" if that is why."""
    reason = one_line(redact(reason), MAX_REASON_CHARS) or "No reason was given."
    return Declined(reason, by_expander=by_expander, may_have_shipped=bool(_SHIPPED.search(reason)))


def decline_in(answer: str, *, by_expander: bool = False) -> Declined | None:
    """A plan may have a line that starts with the word, so it must open the answer, or close one that has no plan."""
    for said in _DECLINED.finditer(answer):
        before, is_last = answer[: said.start()], "\n\n" not in answer[said.end() :].strip()
        if not before.strip("` \n") or (is_last and not _PLANS.search(before)):
            return decline_for(answer[said.end() :], by_expander=by_expander)
    return None
