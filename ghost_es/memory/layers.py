"""The user's notes: the text files in each layer that is not synthetic."""

import glob
import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from ghost_es.core.config import SYNTHETIC
from ghost_es.intake.corpus import GitIgnores, is_ghost_output
from ghost_es.storage.workspace import Workspace, before_any_wildcard

NOTES = (".md", ".markdown", ".mdx", ".txt", ".rst", ".org", ".adoc")


def notes(workspace: Workspace) -> dict[str, str]:
    """Each file's layer, by its path. What a ghost wrote is no note, by whatever path or link it is reached."""
    ours = [Path(os.path.realpath(folder)) for folder in workspace.home.own_folders]

    @cache
    def holds_fiction(folder: str) -> bool:
        real = Path(os.path.realpath(folder))
        return any(is_ghost_output(each, ours) for each in (real, *real.parents))

    return {
        path: layer
        for rule, layer in workspace.config.layers.items()
        if layer != SYNTHETIC
        for path in _not_ignored(workspace.home.path(rule), holds_fiction)
        if not holds_fiction(_where_it_really_is(path))
    }


def _not_ignored(rule: Path, is_left_out: Callable[[str], bool]) -> Iterator[str]:
    named = Path(os.path.realpath(before_any_wildcard(rule)))
    ignores = GitIgnores(named)
    for path in _files(str(rule), is_left_out):
        if path.lower().endswith(NOTES) and (path == str(rule) or not ignores.hide(Path(os.path.realpath(path)))):
            yield path


def _where_it_really_is(file: str) -> str:
    return (os.path.realpath(file) if os.path.islink(file) else file).rpartition("/")[0]  # noqa: PTH114


def _files(rule: str, is_left_out: Callable[[str], bool]) -> Iterator[str]:
    for match in [rule] if os.path.exists(rule) else glob.glob(rule, recursive=True):  # noqa: PTH110, PTH207
        yield match
        for parent, folders, names in os.walk(match):
            wanted = (name for name in folders if not name.startswith(".") and name != "node_modules")
            folders[:] = [name for name in wanted if not is_left_out(f"{parent}/{name}")]
            yield from (f"{parent}/{name}" for name in names)
