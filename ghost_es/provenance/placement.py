"""Keeps each memory's file where the log says that it belongs. Files are moved, never deleted."""

import shutil
from itertools import count
from pathlib import Path, PurePosixPath

from ghost_es.core import events as e
from ghost_es.decisions.strength import is_marked_wrong, strength_of, wrong_among
from ghost_es.projections.memories import Memory
from ghost_es.provenance import drift
from ghost_es.provenance.marking import body_sha256
from ghost_es.provenance.sink import require_sound_sink
from ghost_es.storage import clock
from ghost_es.storage.files import is_plain_file, sha256_of, write_atomically
from ghost_es.storage.workspace import Workspace


def place_in_sink(workspace: Workspace, name: str) -> str:
    sink, home = workspace.sink, workspace.home.root
    return str(PurePosixPath(sink.relative_to(home) if sink.is_relative_to(home) else workspace.config.sink, name))


def whereabouts(workspace: Workspace, memory: Memory) -> Path:
    """If the sink has been changed, a file may still be in the old one."""
    assert memory.file
    emitted_to = workspace.home.path(memory.file.path)
    if memory.retired:
        return workspace.home.retired / emitted_to.name
    return emitted_to if emitted_to.exists() else workspace.sink / emitted_to.name


def copies_of(workspace: Workspace, memory: Memory) -> tuple[Path, Path]:
    """The store's, and the home's own."""
    return whereabouts(workspace, memory), workspace.home.path(memory.draft.file.path)


def holds(path: Path, draft: e.Draft) -> bool:
    return is_plain_file(path) and body_sha256(path.read_text(encoding="utf-8", errors="replace")) == draft.body_sha256


def tidy(workspace: Workspace) -> None:
    """The event comes first and the move after it, so a move that a crash cut off is made up for here."""
    log = workspace.log
    if not drift.is_settled(workspace):
        _retire_wrong_lessons(workspace)
        _undo_drift(workspace)
    if workspace.config.retire_faded:
        _retire_faded(workspace)
    with log.transaction() as state:  # feedback comes from outside the home's lock
        for memory in state.memories.misplaced():
            _put_in_place(workspace, memory)
            log.append(e.MemoryShelved(run=memory.run))


def _retire_wrong_lessons(workspace: Workspace) -> None:
    with workspace.log.transaction() as state:
        for lesson in state.memories.starting_with("lesson-"):
            if not lesson.origin and lesson.retired in (None, "faded") and wrong_among(lesson.sources, state):
                workspace.log.append(e.MemoryRetired(run=lesson.run, why="wrong"))


def _retire_faded(workspace: Workspace) -> None:
    state = workspace.state
    for memory in (memory for memory in state.memories.with_lessons() if not memory.origin):
        has_faded = strength_of(memory, state, clock.now()).faded
        if has_faded and not memory.retired:
            why: e.Retirement = "wrong" if is_marked_wrong(memory) else "faded"
            workspace.log.append(e.MemoryRetired(run=memory.run, why=why))
        elif memory.retired == "faded" and not has_faded:  # so the clock was wrong
            workspace.log.append(e.MemoryRestored(run=memory.run))


def _undo_drift(workspace: Workspace) -> None:
    """Logs again where each such memory belongs, which makes its file follow and the store catch up."""
    seen, found, memories = drift.glance(workspace), drift.drift_of(workspace), workspace.state.memories
    reverted = [memory.run for memory in memories.emitted() if _is_an_earlier_draft(workspace, memory)]
    if not (found.missing or found.returned or reverted):
        workspace.home.note("sink-settled", seen)
    with workspace.log.transaction():
        for run in dict.fromkeys([*found.missing, *found.returned.values(), *reverted]):
            if (memory := memories[run]).misplaced:
                continue
            if memory.retired:
                workspace.log.append(e.MemoryRetired(run=run, why=memory.retired))
            elif drift.is_in_reach(workspace) and workspace.home.is_as_logged(memory.draft.file):
                workspace.log.append(e.MemoryRestored(run=run))


def _is_an_earlier_draft(workspace: Workspace, memory: Memory) -> bool:
    """What a redistil replaced, which may have been marked wrong, has the same name as what replaced it."""
    path = whereabouts(workspace, memory)
    replaced = _replaced(workspace, path.name)
    if memory.retired or not replaced.exists() or holds(path, memory.draft):
        return False
    events = (record.event for record in workspace.log.about(memory.run))
    return any(isinstance(each, e.MemoryDistilled | e.MemoryRedistilled) and holds(path, each.draft) for each in events)


def _replaced(workspace: Workspace, name: str) -> Path:
    """Under a name that recall does not take for a memory's."""
    return workspace.home.retired / f"replaced--{name}"


def _put_in_place(workspace: Workspace, memory: Memory) -> None:
    assert memory.file
    emitted_to = workspace.home.path(memory.file.path)
    in_sink, retired = workspace.sink / emitted_to.name, workspace.home.retired / emitted_to.name
    if memory.retired:
        for path in (in_sink, emitted_to, *workspace.sink.glob(f"ghost--*-{memory.run}.md")):
            _move(path, _replaced(workspace, path.name) if retired.exists() else retired)
        return
    require_sound_sink(workspace)
    if holds(retired, memory.draft) and not in_sink.exists():
        _move(retired, in_sink)
    elif not holds(in_sink, memory.draft):
        for old in (retired, in_sink, emitted_to):
            _move(old, _replaced(workspace, in_sink.name))
        if workspace.home.is_as_logged(memory.draft.file):
            write_atomically(in_sink, workspace.home.read(memory.draft.file))


def _move(source: Path, target: Path) -> None:
    """It overwrites nothing but the same bytes, which git may bring back any number of times."""
    if is_plain_file(source):
        target.parent.mkdir(parents=True, exist_ok=True)
        names = (target if number == 1 else target.with_stem(f"{target.stem}.{number}") for number in count(1))
        shutil.move(source, next(name for name in names if not name.exists() or sha256_of(name) == sha256_of(source)))
