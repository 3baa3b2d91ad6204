"""What people and agents make of a memory moves its strength."""

from contextlib import suppress

from ghost_es.backlog import team
from ghost_es.core import events as e
from ghost_es.core.errors import UsageError
from ghost_es.core.text import one_line
from ghost_es.decisions import lookup
from ghost_es.decisions.strength import DAY_S, Strength, is_marked_wrong, is_outdated, strength_of
from ghost_es.projections.memories import Memory
from ghost_es.provenance import placement
from ghost_es.storage import clock
from ghost_es.storage.git import who
from ghost_es.storage.log import CANNOT_WRITE, Log
from ghost_es.storage.workspace import Workspace


def give(workspace: Workspace, prefix: str, *, useful: bool, reason: str, by: str) -> tuple[Memory, Strength]:
    """A wrong memory leaves the sink at once, with any lesson drawn from it, and a useful one comes back."""
    reason, person = one_line(reason, 2000), who()
    with workspace.log.transaction() as state:
        memory = lookup.memory(state, prefix)
        if useful and memory.sources and memory.retired and is_outdated(memory, state):
            raise UsageError(
                f"{memory.run} rests on a memory that was marked wrong or written again, so it stays retired.\n"
                "For a lesson from the sound ones: ghost-es consolidate"
            )
        workspace.log.append(e.FeedbackGiven(run=memory.run, useful=useful, reason=reason, by=by, who=person))
        if useful and memory.retired in ("wrong", "faded"):
            workspace.log.append(e.MemoryRestored(run=memory.run))
        elif not (useful or memory.retired or memory.origin):  # another home's file is left where it is
            workspace.log.append(e.MemoryRetired(run=memory.run, why="wrong"))
        if not useful:
            workspace.log.append(*state.rejections.withdrawals(memory.run, "Its memory was marked wrong."))
    placement.tidy(workspace)
    team.share(workspace)
    memory = state.memories[memory.run]
    return memory, strength_of(memory, state, clock.now())


def note_use(log: Log, memory: Memory) -> None:
    """Once a day at most, or a loop could make anything last for ever."""
    if clock.now() - memory.fresh_at >= DAY_S and not is_marked_wrong(memory) and not memory.retired:
        with suppress(*CANNOT_WRITE), log.impatiently():
            log.append(e.MemoryUsed(run=memory.run))
