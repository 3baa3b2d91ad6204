"""Whether a lesson still stands on the memories that it was drawn from."""

from collections.abc import Iterable

from ghost_es.core.config import fingerprint
from ghost_es.decisions.strength import is_marked_wrong
from ghost_es.projections import State
from ghost_es.projections.memories import Memory


def lesson_id(sources: Iterable[Memory]) -> str:
    return f"lesson-{fingerprint([source.draft.body_sha256 for source in sources])[:8]}"


def wrong_among(runs: Iterable[str], state: State) -> list[str]:
    """Another home's lesson may name runs that this one never saw."""
    return [run for run in runs if (source := state.memories.get(run)) and is_marked_wrong(source)]


def is_outdated(lesson: Memory, state: State) -> bool:
    """One of its sources is wrong, or has been written again since."""
    sources = [state.memories[run] for run in lesson.sources]
    return any(map(is_marked_wrong, sources)) or lesson_id(sources) != lesson.run
