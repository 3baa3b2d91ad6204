"""What is known about one of the team's files: its open bugs, and the memories that rest on it. No model is loaded."""

import os
from collections.abc import Container, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.json import encode

from ghost_es.decisions.strength import strength_of
from ghost_es.projections.bugs import BugState
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

if TYPE_CHECKING:
    from ghost_es.provenance.vouching import MemoryView


def name_in_the_source(workspace: Workspace, path: Path) -> str | None:
    if not (source := workspace.config.build.source):
        return None
    root, real = Path(os.path.realpath(workspace.home.path(source))), Path(os.path.realpath(path))
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else None


def bugs_in(workspace: Workspace, file: str) -> list[BugState]:
    """Only those that a reviewer agreed with, since this is for agents."""
    found = workspace.state.bugs.where("status = 'open' AND instr(value, ?)", encode(file).decode())
    return sorted((each for each in found if each.is_reviewed and file in each.bug.files), key=lambda b: -b.opened_seq)


def memories_on(workspace: Workspace, file: str, *, but: Container[str] = ()) -> Iterator["MemoryView"]:
    """The strongest first, `but` for those runs. One that has changed, or was marked wrong, has faded."""
    state, now = workspace.state, clock.now()
    found = (each for each in state.memories.where("instr(value, ?)", encode(file).decode()) if file in each.files)
    weighed = [(strength_of(memory, state, now), memory) for memory in found if memory.file and not memory.retired]
    for strength, memory in sorted(weighed, key=lambda pair: -pair[0].strength):
        if not strength.faded and memory.run not in but:
            from ghost_es.provenance.vouching import MemoryView  # which a file with no memory need not wait for

            if (view := MemoryView(workspace, memory)).text is not None:
                yield view
