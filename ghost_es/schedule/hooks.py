"""The user's commands, run once for each cause with JSON on stdin. One that fails is tried again by the next tick."""

import json
from collections.abc import Sequence
from contextlib import suppress

from ghost_es.core import events as e
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault
from ghost_es.core.marks import BANNER, MARK
from ghost_es.core.secrets import redact_json
from ghost_es.core.text import one_line
from ghost_es.decisions.attention import Need, needs
from ghost_es.ports import Commands
from ghost_es.provenance.drift import edited_under_appeal
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

News = dict[str, object]


class Announcer:
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        self._workspace, self._commands, self._hooks = workspace, commands, workspace.config.hooks

    def announce_what_is_new(self) -> None:
        workspace = self._workspace
        if self._hooks.emitted:
            for run in workspace.state.outbox.get().unannounced:
                if not self._fire(self._hooks.emitted, f"emitted:{run}", self._news_of(run)):
                    break
        needed = needs(workspace.state, workspace.settings, clock.now(), edited_under_appeal(workspace))
        self._announce([need for need in needed if need.is_news])

    def call_for_help(self, error: str) -> None:
        """For what stops a tick before it can log anything, such as a refused sink or a missing corpus."""
        cause = f"error:{fingerprint(error, self._workspace.state.schedule.get().slot_at)}"
        self._announce([Need(cause, "cannot tick", one_line(error, 500))])

    def announce_a_lost_log(self, error: str) -> None:
        """The log cannot say whether this was announced, so the cache does: once a day."""
        cause, home = f"log:{fingerprint(error, clock.now() // 86_400)}", self._workspace.home
        if self._hooks.attention and home.noted("log-trouble") != cause:
            with suppress(Fault, OSError):
                self._run(self._hooks.attention, cause, _attention(cause, one_line(error, 500)))
                home.note("log-trouble", cause)

    def _announce(self, needed: list[Need]) -> None:
        for need in needed if self._hooks.attention else ():
            is_known = self._workspace.state.outbox.has_notified(need.cause)
            if not (is_known or self._fire(self._hooks.attention, need.cause, _attention(need.cause, need.text))):
                return

    def _news_of(self, run: str) -> News:
        memory = self._workspace.state.memories[run]
        assert memory.file
        return {
            "event": "emitted",
            "message": f"{MARK} New memory: {memory.title} ({memory.verdict})",
            "banner": BANNER,
            "run": run,
            "key": memory.key,
            "verdict": memory.verdict,
            "memory": str(self._workspace.home.path(memory.file.path)),
        }

    def _fire(self, command: Sequence[str], cause: str, news: News) -> bool:
        log = self._workspace.log
        try:
            self._run(command, cause, news)
        except Fault as fault:
            self._workspace.reporter.warn(reason := one_line(str(fault)))
            if not log.state.outbox.get().hook_failure:
                log.append(e.HookFailed(cause=cause, reason=reason))
            return False
        log.append(e.HookFired(cause=cause))
        return True

    def _run(self, command: Sequence[str], cause: str, news: News) -> None:
        home, sink = str(self._workspace.home.root), str(self._workspace.sink)
        line = json.dumps({**redact_json(news), "cause": cause, "home": home, "sink": sink}) + "\n"
        self._commands.run(command, "hooks", timeout=self._hooks.timeout, stdin=line, env={"GHOST_SINK": sink})


def _attention(cause: str, message: str) -> News:
    return {"event": "attention", "message": message, "kind": cause.partition(":")[0]}
