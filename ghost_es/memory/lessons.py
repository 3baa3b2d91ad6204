"""Memories of one class of problem become a lesson, which is as synthetic as they are and is never itself a source."""

import re
from collections.abc import Iterator

from ghost_es.core import events as e
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import AttemptFailed, GhostError
from ghost_es.core.text import one_line
from ghost_es.decisions.strength import is_marked_wrong, lesson_id, strength_of
from ghost_es.memory.lesson_text import write_lesson
from ghost_es.memory.vectors import VectorFile
from ghost_es.pipeline.distil.sections import TECHNIQUE, TRANSFER
from ghost_es.pipeline.review import keep_draft
from ghost_es.ports.models import Models
from ghost_es.projections import State
from ghost_es.projections.memories import Memory
from ghost_es.provenance import placement
from ghost_es.provenance.marking import file_name, sections_of
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

SAME_CLASS_FROM = 0.55  # the least similarity between any two sources of a lesson
MAX_SOURCES = 8


def consolidate(workspace: Workspace, models: Models, *, most: int | None = None) -> Iterator[Memory | AttemptFailed]:
    """Yields each new lesson, or why one could not be written. A lesson that a new one covers is retired."""
    state = workspace.log.state
    for sources in [group for group in _classes(workspace, models) if _lacks_a_lesson(state, group)][:most]:
        id, runs = lesson_id(sources), tuple(source.run for source in sources)
        older = [m for m in state.memories.with_lessons() if not m.retired and not set(m.sources).isdisjoint(runs)]
        replacements = [e.MemoryRetired(run=lesson.run, why="replaced") for lesson in older if not lesson.origin]
        if state.memories.get(id):
            workspace.log.append(e.MemoryRestored(run=id), *replacements)
            placement.tidy(workspace)
            yield state.memories[id]
            continue
        try:
            with workspace.reporter.step(f"Consolidating {len(sources)} memories into a lesson"):
                title, text, review = write_lesson(workspace, models, id, sources)
        except AttemptFailed as failure:
            yield failure
            continue
        draft = keep_draft(workspace, workspace.home.lessons / f"{id}.md", text, review)
        file = e.File(
            placement.place_in_sink(workspace, file_name(re.sub("^Lesson: ", "", title), id)), draft.file.sha256
        )
        seqs = tuple(source.emitted_seq for source in sources)
        workspace.log.append(
            e.LessonConsolidated(run=id, title=title, sources=runs, source_seqs=seqs, draft=draft, memory=file),
            *replacements,
        )
        placement.tidy(workspace)
        yield state.memories[id]


def consolidate_in_passing(workspace: Workspace, models: Models) -> None:
    """After a run. A lesson can wait, so nothing here may spoil the run's outcome."""
    try:
        if not workspace.log.state.spend.pause():
            list(consolidate(workspace, models, most=1))
    except GhostError as fault:
        workspace.reporter.warn(f"No lesson was written. {one_line(str(fault))}")


def _classes(workspace: Workspace, models: Models) -> list[list[Memory]]:
    """In the order of emission, so that a new memory joins a class without reshuffling the others."""
    state = workspace.log.state
    fit = [
        m for m in state.memories.emitted() if not is_marked_wrong(m) and not strength_of(m, state, clock.now()).faded
    ]
    fit = [memory for memory in fit if placement.holds(placement.whereabouts(workspace, memory), memory.draft)]
    if len(fit) < 2:
        return []
    gists = [sections_of(placement.read_memory(workspace, memory)) for memory in fit]
    texts = [f"{gist.get(TRANSFER, '')} {gist.get(TECHNIQUE, '')}" for gist in gists]
    kept = VectorFile(workspace.home.cache / "lesson-vectors", models.embedder(may_download=True), workspace.reporter)
    vectors = kept.rows(fingerprint(texts), lambda: (("", text) for text in texts))["vector"]
    classes: list[list[int]] = []
    for new, similarity in enumerate(vectors @ vectors.T):
        best = max((c for c in classes if len(c) < MAX_SOURCES), key=lambda c: similarity[c].min(), default=None)
        if best and similarity[best].min() >= SAME_CLASS_FROM:
            best.append(new)
        else:
            classes.append([new])
    return [[fit[n] for n in members] for members in sorted(classes, key=max, reverse=True) if len(members) > 1]


def _lacks_a_lesson(state: State, sources: list[Memory]) -> bool:
    """One that left through no fault of its own can come back, and is not paid for again."""
    lesson = state.memories.get(lesson_id(sources))
    return not lesson or (lesson.retired in ("wrong", "replaced") and not is_marked_wrong(lesson))
