"""After each tick: lessons, the sink, the store and the hooks. Whatever fails here is tried again by the next one."""

from ghost_es import clock
from ghost_es import events as e
from ghost_es.app import App
from ghost_es.attention import Need, needs
from ghost_es.config import fingerprint
from ghost_es.errors import GhostError
from ghost_es.text import one_line


def attend(app: App, *, after_a_memory: bool = False) -> None:
    state = app.log.state
    if after_a_memory and app.config.consolidate:
        from ghost_es.memory.lessons import consolidate_in_passing

        consolidate_in_passing(app)
    if app.config.retire_faded or state.memories.misplaced():
        from ghost_es.memory import shelf

        shelf.tidy(app)
    if state.outbox.get().store_is_behind:
        _ingest(app)
    if app.config.hooks.emitted or app.config.hooks.attention:
        from ghost_es import hooks

        hooks.announce_memories(app)
        hooks.announce_needs(app, [need for need in needs(state, app.settings, clock.now()) if need.is_news])


def call_for_help(app: App, error: str) -> None:
    """For what stops a tick before it can log anything, such as a refused sink or a missing corpus."""
    if app.config.hooks.attention and not app.rehearsal:
        from ghost_es import hooks

        cause = f"error:{fingerprint(error, app.log.state.schedule.get().slot_at)}"
        hooks.announce_needs(app, [Need(cause, "cannot tick", one_line(error, 500))])


def _ingest(app: App) -> None:
    try:
        if not app.store.needs_ingest:
            return
        with app.reporter.step(f"Updating {app.config.recall.store}"):
            app.sink.mkdir(parents=True, exist_ok=True)
            app.store.ingest()
    except GhostError as fault:
        reason = one_line(str(fault))
        app.reporter.warn(f"The store was not updated, and will be tried again. {reason}")
        if reason != app.log.state.outbox.get().ingest_failure:
            app.log.append(e.IngestFailed(reason=reason))
    else:
        app.log.append(e.StoreIngested())
