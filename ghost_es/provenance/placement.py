"""Keeps each memory's file where the log says that it belongs. Files are moved, never deleted."""

import shutil
from itertools import count
from pathlib import Path, PurePosixPath

from ghost_es.core import events as e
from ghost_es.core.errors import Fault
from ghost_es.core.marks import BANNER, body_of, with_marks
from ghost_es.decisions.strength import is_marked_wrong, strength_of
from ghost_es.projections.memories import Memory
from ghost_es.provenance.marking import body_sha256
from ghost_es.provenance.sink import require_sound_sink
from ghost_es.storage import clock
from ghost_es.storage.files import is_plain_file, write_atomically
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


def holds(path: Path, draft: e.Draft) -> bool:
    return is_plain_file(path) and body_sha256(path.read_text(encoding="utf-8", errors="replace")) == draft.body_sha256


def read_memory(workspace: Workspace, memory: Memory) -> str:
    """Its body, marked even if somebody has edited the marks out."""
    for path in (whereabouts(workspace, memory), workspace.home.path(memory.draft.file.path)):
        if is_plain_file(path):
            return f"{with_marks(body_of(path.read_text(encoding='utf-8', errors='replace')))}\n\n{BANNER}"
    raise Fault(f"{whereabouts(workspace, memory)} has been deleted, and so has its ghost.\nRestore one from a backup.")


def tidy(workspace: Workspace) -> None:
    """The event comes first and the move after it, so a move that a crash cut off is made up for here."""
    state = workspace.log.state
    if workspace.config.retire_faded:
        for memory in (memory for memory in state.memories.with_lessons() if not memory.origin):
            has_faded = strength_of(memory, state, clock.now()).faded
            if has_faded and not memory.retired:
                why: e.Retirement = "wrong" if is_marked_wrong(memory) else "faded"
                workspace.log.append(e.MemoryRetired(run=memory.run, why=why))
            elif memory.retired == "faded" and not has_faded:  # so the clock was wrong
                workspace.log.append(e.MemoryRestored(run=memory.run))
    with workspace.log.transaction():  # feedback comes from outside the home's lock
        for memory in state.memories.misplaced():
            _put_in_place(workspace, memory)
            workspace.log.append(e.MemoryShelved(run=memory.run))


def _put_in_place(workspace: Workspace, memory: Memory) -> None:
    assert memory.file
    emitted_to = workspace.home.path(memory.file.path)
    in_sink, retired = workspace.sink / emitted_to.name, workspace.home.retired / emitted_to.name
    if memory.retired:
        for path in (in_sink, emitted_to):
            _move(path, retired)
        return
    require_sound_sink(workspace)
    if holds(retired, memory.draft) and not in_sink.exists():
        _move(retired, in_sink)
    elif not holds(in_sink, memory.draft):
        for old in (retired, in_sink, emitted_to):
            _move(old, workspace.home.retired / f"replaced--{in_sink.name}")
        if workspace.home.is_as_logged(memory.draft.file):
            write_atomically(in_sink, workspace.home.read(memory.draft.file))


def _move(source: Path, target: Path) -> None:
    if is_plain_file(source):
        target.parent.mkdir(parents=True, exist_ok=True)
        names = (target if number == 1 else target.with_stem(f"{target.stem}.{number}") for number in count(1))
        shutil.move(source, next(name for name in names if not name.exists()))
