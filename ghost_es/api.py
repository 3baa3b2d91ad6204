"""ghost-es from Python: what the MCP server offers, and no more.

from ghost_es.api import Ghost

ghost = Ghost("~/ghosts")
if ghost.check(plan).action != "allow":
    ...
"""

import os
from collections.abc import Sequence

from ghost_es.audit.status import Status, status_now
from ghost_es.core.errors import GhostError, UsageError
from ghost_es.core.rejection import Authority, Kind
from ghost_es.decisions.strength import Strength
from ghost_es.memory import feedback, search
from ghost_es.memory.rejections import check, corpus, records
from ghost_es.memory.rejections.check import Checked, Match
from ghost_es.memory.rejections.records import Recorded
from ghost_es.memory.search import Found, Recalled
from ghost_es.storage.home import find_home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, open_home

__all__ = [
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
        self._opened = (self._config_stamp(), open_home(self._home))

    def recall(self, query: str, *, limit: int = 5, layers: Sequence[str] = (), faded_too: bool = False) -> Recalled:
        workspace = self._workspace
        return search.recall(
            workspace, Wiring(workspace).models, query, limit=limit, layers=layers, faded_too=faded_too
        )

    def check(self, proposal: str, *, judge: bool = True) -> Checked:
        corpus.refresh(workspace := self._workspace)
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
        return records.reject(
            self._workspace.log, **texts, kind=kind, authority=authority, related=related, expires=expires, by=self._by
        )

    def appeal(self, rejection: str, *, reason: str) -> str:
        """Returns the rejection's full ID. Only a person can lift it."""
        return records.rule(self._workspace.log, "appeal", rejection, reason, self._by).rejection.id

    def feedback(self, run: str, *, useful: bool, reason: str = "") -> Strength:
        return feedback.give(self._workspace, run, useful=useful, reason=reason, by=self._by)[1]

    def status(self) -> Status:
        return status_now(self._workspace)

    @property
    def _workspace(self) -> Workspace:
        """A server outlives edits to its config, and must not go on with an old cap or policy."""
        if (stamp := self._config_stamp()) != self._opened[0]:
            self._opened = (stamp, open_home(self._home))
        return self._opened[1]

    def _config_stamp(self) -> bytes:
        return self._home.config.read_bytes() if self._home.config.is_file() else b""
