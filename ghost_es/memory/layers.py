"""The user's notes: the text files in each layer that is not synthetic."""

import glob
import os
from collections.abc import Iterator

from ghost_es.app import App
from ghost_es.config import SYNTHETIC

NOTES = (".md", ".markdown", ".mdx", ".txt", ".rst", ".org", ".adoc")


def notes(app: App) -> dict[str, str]:
    """Each file's layer, by its path."""
    ours = tuple(f"{folder}/" for folder in (app.home.ghosts, app.home.retired, app.home.lessons, app.home.gates))
    return {
        path: layer
        for rule, layer in app.config.layers.items()
        if layer != SYNTHETIC
        for path in _files(str(app.home.path(rule)))
        if path.lower().endswith(NOTES) and not path.startswith(ours)
    }


def _files(rule: str) -> Iterator[str]:
    for match in [rule] if os.path.exists(rule) else glob.glob(rule, recursive=True):  # noqa: PTH110, PTH207
        yield match
        for parent, folders, names in os.walk(match):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            yield from (f"{parent}/{name}" for name in names)
