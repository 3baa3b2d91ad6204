"""After each tick: lessons, the sink, the store and the hooks. Whatever fails here is tried again by the next one."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from ghost_es.backlog import team
from ghost_es.core import events as e
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault, GhostError
from ghost_es.core.marks import BANNER, MARK
from ghost_es.core.secrets import redact_json
from ghost_es.core.text import one_line
from ghost_es.decisions.attention import Need, needs
from ghost_es.ports import Adapters, Commands, Store
from ghost_es.provenance import drift
from ghost_es.provenance.drift import edited_under_appeal
from ghost_es.storage import clock
from ghost_es.storage.home import repository_of
from ghost_es.storage.workspace import Workspace


def attend(workspace: Workspace, adapters: Adapters, *, after_a_memory: bool = False) -> None:
    state = workspace.state
    if after_a_memory and workspace.config.consolidate:
        from ghost_es.memory.lessons import consolidate_in_passing

        consolidate_in_passing(workspace, adapters.models)
    team.catch_up(workspace)  # before the hooks, which may push it
    if workspace.config.retire_faded or state.memories.misplaced() or not drift.is_settled(workspace):
        from ghost_es.provenance import placement

        placement.tidy(workspace)
    if state.outbox.get().store_is_behind:
        _ingest(workspace, adapters.store)
    if workspace.config.hooks.emitted or workspace.config.hooks.attention:
        announce_memories(workspace, adapters.commands)
        needed = needs(state, workspace.settings, clock.now(), edited_under_appeal(workspace))
        announce_needs(workspace, adapters.commands, [need for need in needed if need.is_news])


def retest(workspace: Workspace, adapters: Adapters) -> None:
    """Git is asked only if HEAD's reflog has moved since there was last nothing to retest."""
    home, source = workspace.home, workspace.config.build.source
    if not (source and workspace.state.gates.states(workspace.settings)["executor"] == "passed"):
        return
    stamp = ""
    with suppress(OSError):
        reflog = ((repository_of(home.path(source).resolve()) or home.root) / ".git/logs/HEAD").stat()
        stamp = f"{reflog.st_mtime_ns} {reflog.st_size} {workspace.log.head()[0]}"
        if home.noted("last-retest") == stamp:
            return
    from ghost_es.memory.retest import retest_what_has_moved

    try:
        if retest_what_has_moved(workspace, adapters):
            home.note("last-retest", stamp or "none")
    except (GhostError, OSError) as fault:
        workspace.reporter.warn(f"Nothing was retested. {one_line(str(fault))}")


def call_for_help(workspace: Workspace, adapters: Adapters, error: str) -> None:
    """For what stops a tick before it can log anything, such as a refused sink or a missing corpus."""
    if workspace.config.hooks.attention and not workspace.dry_run:
        cause = f"error:{fingerprint(error, workspace.state.schedule.get().slot_at)}"
        announce_needs(workspace, adapters.commands, [Need(cause, "cannot tick", one_line(error, 500))])


def _ingest(workspace: Workspace, store: Store) -> None:
    try:
        if not store.needs_ingest:
            return
        with workspace.reporter.step(f"Updating {workspace.config.recall.store}"):
            workspace.sink.mkdir(parents=True, exist_ok=True)
            store.ingest()
    except GhostError as fault:
        reason = one_line(str(fault))
        workspace.reporter.warn(f"The store was not updated, and will be tried again. {reason}")
        if reason != workspace.state.outbox.get().ingest_failure:
            workspace.log.append(e.IngestFailed(reason=reason))
    else:
        workspace.log.append(e.StoreIngested())


def announce_memories(workspace: Workspace, commands: Commands) -> None:
    for run in workspace.state.outbox.get().unannounced if workspace.config.hooks.emitted else ():
        memory = workspace.state.memories[run]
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
            workspace.state.outbox.has_notified(need.cause)
            or _fire(workspace, commands, workspace.config.hooks.attention, need.cause, news)
        ):
            return


def announce_a_lost_log(workspace: Workspace, commands: Commands, error: str) -> None:
    """The log cannot say whether this was announced, so the cache does: once a day."""
    cause = f"log:{fingerprint(error, clock.now() // 86_400)}"
    with suppress(Fault, OSError):
        if workspace.config.hooks.attention and workspace.home.noted("log-trouble") != cause:
            news = {"event": "attention", "message": one_line(error, 500), "kind": "log"}
            _run(workspace, commands, workspace.config.hooks.attention, cause, news)
            workspace.home.note("log-trouble", cause)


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
        if not workspace.state.outbox.get().hook_failure:
            workspace.log.append(e.HookFailed(cause=cause, reason=reason))
        return False
    workspace.log.append(e.HookFired(cause=cause))
    return True
