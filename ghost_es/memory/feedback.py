"""What people and agents make of a memory moves its strength."""

from contextlib import suppress

import apsw

from ghost_es import clock, lookup
from ghost_es import events as e
from ghost_es.app import App
from ghost_es.memory import shelf
from ghost_es.memory.strength import DAY_S, Strength, is_marked_wrong, strength_of
from ghost_es.projections.memories import Memory
from ghost_es.text import one_line


def give(app: App, prefix: str, *, useful: bool, reason: str, by: str) -> tuple[Memory, Strength]:
    """A wrong memory leaves the sink at once, and a useful one comes back."""
    with app.log.transaction() as state:
        memory = lookup.memory(state, prefix)
        app.log.append(e.FeedbackGiven(run=memory.run, useful=useful, reason=one_line(reason, 2000), by=by))
        if useful and memory.retired in ("wrong", "faded"):
            app.log.append(e.MemoryRestored(run=memory.run))
        elif not useful and not memory.retired:
            app.log.append(e.MemoryRetired(run=memory.run, why="wrong"))
        for standing in state.rejections.appealed() if not useful else ():
            if standing.appeal and standing.appeal.run == memory.run:
                app.log.append(e.AppealWithdrawn(id=standing.rejection.id, reason="Its memory was marked wrong."))
    shelf.tidy(app)
    memory = state.memories[memory.run]
    return memory, strength_of(memory, state, clock.now())


def note_use(app: App, memory: Memory) -> None:
    """Once a day at most, or a loop could make anything last for ever."""
    if clock.now() - memory.fresh_at >= DAY_S and not is_marked_wrong(memory) and not memory.retired:
        with suppress(apsw.ReadOnlyError, apsw.FullError):
            app.log.append(e.MemoryUsed(run=memory.run))
