"""The user's notes: the text files in each layer that is not synthetic."""

import glob
import os
from collections.abc import Iterator

from ghost_es.core.config import SYNTHETIC
from ghost_es.storage.workspace import Workspace

NOTES = (".md", ".markdown", ".mdx", ".txt", ".rst", ".org", ".adoc")


def notes(workspace: Workspace) -> dict[str, str]:
    """Each file's layer, by its path."""
    ours = tuple(
        f"{folder}/"
        for folder in (workspace.home.ghosts, workspace.home.retired, workspace.home.lessons, workspace.home.gates)
    )
    return {
        path: layer
        for rule, layer in workspace.config.layers.items()
        if layer != SYNTHETIC
        for path in _files(str(workspace.home.path(rule)))
        if path.lower().endswith(NOTES) and not path.startswith(ours)
    }


def _files(rule: str) -> Iterator[str]:
    for match in [rule] if os.path.exists(rule) else glob.glob(rule, recursive=True):  # noqa: PTH110, PTH207
        yield match
        for parent, folders, names in os.walk(match):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            yield from (f"{parent}/{name}" for name in names)
