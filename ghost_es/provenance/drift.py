"""What has left the sink, or come back to it, behind the log's back: by git clean, stash or reset, say."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ghost_es.storage.workspace import Workspace


class Drift(NamedTuple):
    missing: list[str]  # runs
    returned: dict[Path, str]  # each file of a retired memory, and its run


def run_in(file_name: str) -> str:
    named = re.search(r"ghost--(?:[^/]*-)?((?:\d{8}|lesson)-[0-9a-f]{8})\.md$", file_name)
    return named[1] if named else ""


def drift_of(workspace: Workspace) -> Drift:
    """By names alone. A file that was renamed, or is still in an earlier sink, is not missing."""
    places, runs = workspace.state.memories.places(), {name: run_in(name) for name in _listing(workspace)}
    present, retired = set(runs.values()), {run for run, _, why in places if why}
    absent = ((run, path) for run, path, why in places if not why and run not in present)
    return Drift(
        missing=[run for run, path in absent if not workspace.home.path(path).exists()],
        returned={workspace.sink / name: run for name, run in runs.items() if run in retired},
    )


def is_in_reach(workspace: Workspace) -> bool:
    """git removes a folder with its last file. A sink outside the home may only be unmounted."""
    return workspace.sink.is_dir() or workspace.sink.is_relative_to(workspace.home.root)


def glance(workspace: Workspace) -> str:
    """Changes when the log grows, or a file in the sink is added, removed or replaced. It opens none of them."""
    changed_ns = workspace.sink.stat().st_mtime_ns if workspace.sink.is_dir() else 0
    seen = (workspace.log.head(), changed_ns, workspace.config.sink, _listing(workspace))
    return hashlib.sha256(ascii(seen).encode()).hexdigest()


def is_settled(workspace: Workspace) -> bool:
    """Whether all is as it was when the sink was last found to agree with the log."""
    with suppress(OSError):
        return workspace.home.noted("sink-settled") == glance(workspace)
    return False


def edited_under_appeal(workspace: Workspace) -> set[str]:
    """The runs that an appeal rests on, and whose memory is no longer the one that was reviewed."""
    appeals = (standing.appeal for standing in workspace.state.rejections.appealed())
    if not (runs := [appeal.run for appeal in appeals if appeal and appeal.run]):
        return set()
    from ghost_es.provenance.vouching import edited_among  # which tick and status seldom need

    return edited_among(workspace, runs)


def _listing(workspace: Workspace) -> list[str]:
    with suppress(OSError):
        return os.listdir(workspace.sink)  # noqa: PTH208  (a Path for each of a thousand files would slow the tick)
    return []
