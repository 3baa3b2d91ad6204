"""A copy of a home that is itself a home. It takes no lock, so a run can go on meanwhile."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ghost_es.audit.replay import check_log, check_pages
from ghost_es.core.errors import UsageError
from ghost_es.core.text import one_line
from ghost_es.projections import State
from ghost_es.provenance.placement import whereabouts
from ghost_es.provenance.sink import covers
from ghost_es.storage.files import is_plain_file, plain_files, walk
from ghost_es.storage.home import Home
from ghost_es.storage.scratch import remove_tree
from ghost_es.storage.workspace import Workspace


def back_up(workspace: Workspace, target: Path) -> int:
    """Returns the number of events kept. The folder appears whole or not at all."""
    _require_a_free_place(workspace, target)
    partial = Home(target.with_name(f".{target.name}.{os.getpid()}.partial"))
    partial.root.mkdir(parents=True)
    try:
        # The log goes first: a file is written before the event that names it, so each one named is there to copy.
        log = workspace.log.copy(partial.events)
        with closing(log.db):
            check_log(log)
            check_pages(log)
            length = log.head()[0]
            if not Path(os.path.normpath(workspace.sink)).is_relative_to(workspace.home.root):
                partial.sink_as_of(length).mkdir()
            shutil.copy2(workspace.home.config, partial.config)
            for source, name in _files(workspace, log.state, Path(partial.sink_as_of(length).name)):
                try:
                    _copy(source, partial.root / name)
                except FileNotFoundError:
                    pass  # a build at work removes files of its own
                except OSError as error:
                    if error.errno not in (errno.EACCES, errno.ENAMETOOLONG) or "build" not in name.parts[2:3]:
                        raise
                    workspace.reporter.warn(f"Left out {one_line(str(name), 120)}: {error.strerror}.")
        for path in plain_files(partial.root):
            with path.open("rb") as file:
                os.fsync(file.fileno())
        partial.root.replace(target)
    finally:
        remove_tree(partial.root)
    return length


def _copy(source: Path, target: Path) -> None:
    """A link in a ghost stays a link, and is never followed. A pipe or a socket holds nothing to keep."""
    mode = source.lstat().st_mode
    target.parent.mkdir(parents=True, exist_ok=True)
    if stat.S_ISDIR(mode):
        target.mkdir(exist_ok=True)
    elif stat.S_ISREG(mode) or stat.S_ISLNK(mode):
        shutil.copy2(source, target, follow_symlinks=stat.S_ISREG(mode))


def _require_a_free_place(workspace: Workspace, target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{target} exists, and a backup overwrites nothing.\nName a new folder.")
    claimed = map(workspace.home.path, (*workspace.config.corpus, *workspace.config.layers))
    if any(covers(rule, target) for rule in (*claimed, *_kept_folders(workspace.home))):
        raise UsageError(
            f"{target} is inside your documents, a layer or the home's own data.\nName a folder elsewhere."
        )


def _kept_folders(home: Home) -> list[Path]:
    return [folder for folder in home.own_folders if folder != home.cache]


def _files(workspace: Workspace, state: State, sink: Path) -> Iterator[tuple[Path, Path]]:
    """Each with its name in the copy. Of the sink, only what that state knows: a later memory would be ahead of it."""
    home = workspace.home
    found = [Path(entry) for folder in _kept_folders(home) for entry in walk(folder)]
    found += filter(is_plain_file, (whereabouts(workspace, memory) for memory in state.memories.with_lessons()))
    for path in dict.fromkeys(Path(os.path.normpath(path)) for path in found):
        yield path, path.relative_to(home.root) if path.is_relative_to(home.root) else sink / path.name
