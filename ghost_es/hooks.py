"""The user's commands, run once for each cause with JSON on stdin. One that fails is tried again by the next tick."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from ghost_es import clock
from ghost_es import events as e
from ghost_es.app import App
from ghost_es.attention import Need
from ghost_es.config import fingerprint
from ghost_es.errors import Fault
from ghost_es.files import write_atomically
from ghost_es.provenance.marking import BANNER, MARK
from ghost_es.text import one_line
from ghost_es.trusted import run_trusted


def announce_memories(app: App) -> None:
    for run in app.log.state.outbox.get().unannounced if app.config.hooks.emitted else ():
        memory = app.log.state.memories[run]
        assert memory.file
        news = {
            "event": "emitted",
            "message": f"{MARK} New memory: {memory.title} ({memory.verdict})",
            "banner": BANNER,
            "run": run,
            "key": memory.key,
            "verdict": memory.verdict,
            "memory": str(app.home.path(memory.file.path)),
        }
        if not _fire(app, app.config.hooks.emitted, f"emitted:{run}", news):
            return


def announce_needs(app: App, needs: Iterable[Need]) -> None:
    for need in list(needs) if app.config.hooks.attention else ():
        news = {"event": "attention", "message": need.text, "kind": need.cause.partition(":")[0]}
        if not (
            app.log.state.outbox.has_notified(need.cause) or _fire(app, app.config.hooks.attention, need.cause, news)
        ):
            return


def announce_a_lost_log(app: App, error: str) -> None:
    """The log cannot say whether this was announced, so the cache does: once a day."""
    cause, announced = f"log:{fingerprint(error, clock.now() // 86_400)}", app.home.cache / "log-trouble"
    with suppress(Fault, OSError):
        if app.config.hooks.attention and not (announced.exists() and announced.read_text() == cause):
            news = {"event": "attention", "message": one_line(error, 500), "kind": "log"}
            _run(app, app.config.hooks.attention, cause, news)
            write_atomically(announced, cause)


def _run(app: App, command: Sequence[str], cause: str, news: Mapping[str, object]) -> None:
    payload = json.dumps({**news, "cause": cause, "home": str(app.home.root), "sink": str(app.sink)})
    env = {"GHOST_SINK": str(app.sink)}
    run_trusted(command, app.home, "hooks", timeout=app.config.hooks.timeout, stdin=f"{payload}\n", env=env)


def _fire(app: App, command: Sequence[str], cause: str, news: Mapping[str, object]) -> bool:
    try:
        _run(app, command, cause, news)
    except Fault as fault:
        app.reporter.warn(reason := one_line(str(fault)))
        if not app.log.state.outbox.get().hook_failure:
            app.log.append(e.HookFailed(cause=cause, reason=reason))
        return False
    app.log.append(e.HookFired(cause=cause))
    return True
