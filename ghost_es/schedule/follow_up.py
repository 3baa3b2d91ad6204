"""After each tick: lessons, the sink, the store and the hooks. Whatever fails here is tried again by the next one."""

from contextlib import suppress

from ghost_es.backlog import team
from ghost_es.core import events as e
from ghost_es.core.errors import GhostError
from ghost_es.core.text import one_line
from ghost_es.ports import Adapters, Store
from ghost_es.provenance import drift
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
        from ghost_es.schedule.hooks import Announcer

        Announcer(workspace, adapters.commands).announce_what_is_new()


def retest(workspace: Workspace, adapters: Adapters) -> None:
    """Git is asked only if HEAD's reflog has moved since there was last nothing to retest."""
    home, source = workspace.home, workspace.config.build.source
    if not (source and workspace.has_passed("executor")):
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
