"""A copy of a home that is itself a home. It takes no lock, so a run can go on meanwhile."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from ghost_es.app import App
from ghost_es.audit import check_log, check_pages
from ghost_es.errors import UsageError
from ghost_es.files import is_plain_file, plain_files
from ghost_es.home import Home
from ghost_es.memory.shelf import whereabouts
from ghost_es.projections import State
from ghost_es.provenance.sink import covers


def back_up(app: App, target: Path) -> int:
    """Returns the number of events kept. The folder appears whole or not at all."""
    _require_a_free_place(app, target)
    partial = Home(target.with_name(f".{target.name}.{os.getpid()}.partial"))
    partial.root.mkdir(parents=True)
    try:
        # The log goes first: a file is written before the event that names it, so each one named is there to copy.
        log = app.log.copy(partial.events)
        with closing(log.db):
            check_log(log)
            check_pages(log)
            length = log.head()[0]
            if not Path(os.path.normpath(app.sink)).is_relative_to(app.home.root):
                partial.sink_as_of(length).mkdir()
            for source, name in _files(app, log.state, Path(partial.sink_as_of(length).name)):
                (partial.root / name).parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileNotFoundError):  # a build at work removes files of its own
                    shutil.copy2(source, partial.root / name)
        for path in plain_files(partial.root):
            with path.open("rb") as file:
                os.fsync(file.fileno())
        partial.root.replace(target)
    finally:
        shutil.rmtree(partial.root, ignore_errors=True)
    return length


def _require_a_free_place(app: App, target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{target} exists, and a backup overwrites nothing.\nName a new folder.")
    claimed = [*map(app.home.path, (*app.config.corpus, *app.config.layers)), *_kept_folders(app.home)]
    if any(covers(rule, target) for rule in claimed):
        raise UsageError(
            f"{target} is inside your documents, a layer or the home's own data.\nName a folder elsewhere."
        )


def _kept_folders(home: Home) -> list[Path]:
    return [home.ghosts, home.gates, home.lessons, home.retired]


def _files(app: App, state: State, sink: Path) -> Iterator[tuple[Path, Path]]:
    """Each with its name in the copy. Of the sink, only what that state knows: a later memory would be ahead of it."""
    home = app.home
    found = [home.config, *(path for folder in _kept_folders(home) for path in plain_files(folder))]
    found += filter(is_plain_file, (whereabouts(app, memory) for memory in state.memories.with_lessons()))
    for path in dict.fromkeys(Path(os.path.normpath(path)) for path in found):
        yield path, path.relative_to(home.root) if path.is_relative_to(home.root) else sink / path.name
