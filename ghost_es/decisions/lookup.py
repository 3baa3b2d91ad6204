"""Keys and runs by a unique prefix."""

from collections.abc import Iterable

from ghost_es.core.errors import UsageError
from ghost_es.core.machine import RUNNABLE
from ghost_es.decisions.strength import is_marked_wrong
from ghost_es.projections import State
from ghost_es.projections.keys import Key
from ghost_es.projections.memories import Memory
from ghost_es.projections.rejections import MAY_HAVE_SHIPPED, RejectionState

_WHY_NOT = {
    "parked": "To grant it one more attempt: ghost-es unpark {key}",
    "emitted": "An idea is built again only if its memory is wrong or has changed. See: ghost-es queue {key}",
    "withdrawn": "It has left the corpus, and returns when it is seen there again.",
    "superseded": "Its sketch was edited. To find its new key: ghost-es queue",
}


def unique(prefix: str, names: Iterable[str], noun: str, listed_by: str) -> str:
    """A run is its day and a hash, and the hash alone will do."""
    known = sorted({*names}) if prefix else []
    matches = [name for name in known if name.startswith(prefix)]
    matches = matches or [name for name in known if name.rpartition("-")[2].startswith(prefix)]
    if not matches:
        raise UsageError(f'No {noun} starts with "{prefix}".\nTo list them: ghost-es {listed_by}')
    if len(matches) > 1:
        raise UsageError(f'"{prefix}" could be any of: {", ".join(matches[:8])}.\nGive more of it.')
    return matches[0]


def key(state: State, prefix: str) -> Key:
    if whole := state.keys.get(prefix):  # a prefix costs a pass over every key
        return whole
    return state.keys[unique(prefix, (key.key for key in state.keys.starting_with(prefix)), "key", "queue")]


def runnable_key(state: State, prefix: str, *, or_wrong: bool = False) -> str:
    found = key(state, prefix)
    if found.state not in RUNNABLE and not (or_wrong and has_no_sound_memory(state, found)):
        advice = _WHY_NOT.get(found.state, "Its run is under way.").format(key=found.key)
        raise UsageError(f"Key {found.key} is {found.state}.\n{advice}")
    if found.skipped:
        raise UsageError(f"Key {found.key} is skipped.\nTo let it be built: ghost-es unskip {found.key}")
    if state.appraisals.of(found.key).dismissal:
        raise UsageError(
            f"Key {found.key} was dismissed as no rejection.\nTo undo that: ghost-es undismiss {found.key}"
        )
    if (ruled_as := state.rejections[found.key].ruled_as) in MAY_HAVE_SHIPPED:
        raise UsageError(
            f"The rejection of {found.key} was {ruled_as}, so the design may have shipped, and is not built.\n"
            f"See: ghost-es rejections show {found.key}"
        )
    return found.key


def has_no_sound_memory(state: State, found: Key) -> bool:
    if not (found.state == "emitted" and found.listed and found.memory):
        return False
    return is_marked_wrong(made := state.memories[found.memory]) or made.has_changed or not made.file


def memory(state: State, prefix: str) -> Memory:
    runs = (memory.run for memory in state.memories.where("instr(id, ?)", prefix) if memory.file)
    return state.memories[unique(prefix, runs, "run with a memory", "show")]


def ghosts_memory(state: State, prefix: str) -> Memory:
    found = memory(state, prefix)
    if found.sources:
        raise UsageError(f"{found.run} is a lesson, and has no ghost.\nIts sources are: {', '.join(found.sources)}")
    if found.origin:
        raise UsageError(f"{found.run} was made elsewhere, and its ghost is in that home.\nDo this there.")
    return found


def rejection(state: State, prefix: str) -> RejectionState:
    ids = (standing.rejection.id for standing in state.rejections.starting_with(prefix))
    return state.rejections[unique(prefix, ids, "rejection", "rejections")]
