"""The user's commands, run once for each cause with JSON on stdin. One that fails is tried again by the next tick."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from ghost_es.core import events as e
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault
from ghost_es.core.marks import BANNER, MARK
from ghost_es.core.secrets import redact_json
from ghost_es.core.text import one_line
from ghost_es.decisions.attention import Need
from ghost_es.ports import Commands
from ghost_es.storage import clock
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace


def announce_memories(workspace: Workspace, commands: Commands) -> None:
    for run in workspace.log.state.outbox.get().unannounced if workspace.config.hooks.emitted else ():
        memory = workspace.log.state.memories[run]
        assert memory.file
        news = {
            "event": "emitted",
            "message": f"{MARK} New memory: {memory.title} ({memory.verdict})",
            "banner": BANNER,
            "run": run,
            "key": memory.key,
            "verdict": memory.verdict,
            "memory": str(workspace.home.path(memory.file.path)),
        }
        if not _fire(workspace, commands, workspace.config.hooks.emitted, f"emitted:{run}", news):
            return


def announce_needs(workspace: Workspace, commands: Commands, needs: Iterable[Need]) -> None:
    for need in list(needs) if workspace.config.hooks.attention else ():
        news = {"event": "attention", "message": need.text, "kind": need.cause.partition(":")[0]}
        if not (
            workspace.log.state.outbox.has_notified(need.cause)
            or _fire(workspace, commands, workspace.config.hooks.attention, need.cause, news)
        ):
            return


def announce_a_lost_log(workspace: Workspace, commands: Commands, error: str) -> None:
    """The log cannot say whether this was announced, so the cache does: once a day."""
    cause, announced = f"log:{fingerprint(error, clock.now() // 86_400)}", workspace.home.cache / "log-trouble"
    with suppress(Fault, OSError):
        if workspace.config.hooks.attention and not (announced.exists() and announced.read_text() == cause):
            news = {"event": "attention", "message": one_line(error, 500), "kind": "log"}
            _run(workspace, commands, workspace.config.hooks.attention, cause, news)
            write_atomically(announced, cause)


def _run(
    workspace: Workspace, commands: Commands, command: Sequence[str], cause: str, news: Mapping[str, object]
) -> None:
    payload = json.dumps(
        {**redact_json(dict(news)), "cause": cause, "home": str(workspace.home.root), "sink": str(workspace.sink)}
    )
    env = {"GHOST_SINK": str(workspace.sink)}
    commands.run(command, "hooks", timeout=workspace.config.hooks.timeout, stdin=f"{payload}\n", env=env)


def _fire(
    workspace: Workspace, commands: Commands, command: Sequence[str], cause: str, news: Mapping[str, object]
) -> bool:
    try:
        _run(workspace, commands, command, cause, news)
    except Fault as fault:
        workspace.reporter.warn(reason := one_line(str(fault)))
        if not workspace.log.state.outbox.get().hook_failure:
            workspace.log.append(e.HookFailed(cause=cause, reason=reason))
        return False
    workspace.log.append(e.HookFired(cause=cause))
    return True
