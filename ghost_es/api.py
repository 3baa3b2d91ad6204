"""ghost-es from Python: what the MCP server offers, and no more.

from ghost_es.api import Ghost

ghost = Ghost("~/ghosts")
if ghost.check(plan).action != "allow":
    ...
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import compress
from pathlib import Path

from ghost_es.audit.status import Status, status_now
from ghost_es.backlog import team
from ghost_es.core.errors import GhostError, UsageError
from ghost_es.core.idea import Authority, Kind
from ghost_es.decisions.attention import UNREVIEWED_BUG
from ghost_es.decisions.strength import Strength
from ghost_es.memory import feedback, search
from ghost_es.memory.bugs import Bug, describe
from ghost_es.memory.rejections import check, corpus, records
from ghost_es.memory.rejections.check import Checked, Match
from ghost_es.memory.rejections.records import Recorded
from ghost_es.memory.search import Found, Recalled
from ghost_es.storage.home import find_home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, open_home

__all__ = [
    "Bug",
    "Checked",
    "Found",
    "Ghost",
    "GhostError",
    "Match",
    "Recalled",
    "Recorded",
    "Status",
    "Strength",
    "UsageError",
]


class Ghost:
    """One home, found as the command line finds it. Use it from one thread at a time."""

    def __init__(self, home: str | os.PathLike[str] | None = None, *, by: str = "the Python API") -> None:
        self._home = find_home(os.fspath(home) if home else None)
        self._by = by
        open_home(self._home)

    def recall(self, query: str, *, limit: int = 5, layers: Sequence[str] = (), faded_too: bool = False) -> Recalled:
        with self._open() as workspace:
            models = Wiring(workspace).models
            return search.recall(workspace, models, query, limit=limit, layers=layers, faded_too=faded_too)

    def recall_file(self, path: str | os.PathLike[str]) -> Recalled:
        """The open bugs in one of your files, and the takeaway of each memory that rests on it."""
        with self._open() as workspace:
            return search.recall_by_file(workspace, Path(path))

    def check(self, proposal: str, *, judge: bool = True) -> Checked:
        with self._open() as workspace:
            corpus.refresh_or_pretend(workspace)
            return check.check(workspace, Wiring(workspace).models, proposal, with_judge=judge)

    def reject(
        self,
        title: str,
        *,
        sketch: str,
        reason: str,
        chosen: str = "",
        kind: Kind = "idea",
        authority: Authority = "council",
        context: str = "",
        related: Sequence[str] = (),
        expires: str | None = None,
    ) -> Recorded:
        texts = {"title": title, "sketch": sketch, "reason": reason, "chosen": chosen, "context": context}
        with self._open() as workspace:
            recorded = records.reject(
                workspace.log,
                **texts,
                kind=kind,
                authority=authority,
                related=related,
                expires=expires,
                by=self._by,
                build=False,
            )
            team.share(workspace)
        return recorded

    def appeal(self, rejection: str, *, reason: str) -> str:
        """Returns the rejection's full ID. Only a person can lift it."""
        with self._open() as workspace:
            appealed = records.rule(workspace.log, "appeal", rejection, reason, self._by)
            team.share(workspace)
        return appealed.rejection.id

    def feedback(self, run: str, *, useful: bool, reason: str = "") -> Strength:
        with self._open() as workspace:
            return feedback.give(workspace, run, useful=useful, reason=reason, by=self._by)[1]

    def status(self) -> Status:
        with self._open() as workspace:
            status = status_now(workspace)
        is_for_agents = [label != UNREVIEWED_BUG for label in status.labels]
        status.attention = [*compress(status.attention, is_for_agents)]
        status.labels = [*compress(status.labels, is_for_agents)]
        return status

    def bugs(self) -> list[Bug]:
        """Faults in your own code that a ghost proved and a reviewer agreed with, the newest first."""
        with self._open() as workspace:
            return [describe(each) for each in workspace.state.bugs.listed() if each.is_reviewed]

    @contextmanager
    def _open(self) -> Iterator[Workspace]:
        """Afresh for each call: a server outlives edits to its config, and a log that is restored from a backup."""
        workspace = open_home(self._home)
        with closing(workspace.log.db):
            team.catch_up(workspace)
            yield workspace
