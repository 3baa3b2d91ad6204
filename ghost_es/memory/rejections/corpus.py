"""A check should know of a document that was added since the last run, without paying for a scan each time."""

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ghost_es.core.config import fingerprint
from ghost_es.core.errors import UsageError
from ghost_es.storage.workspace import Workspace

MAX_FILES = 20_000


def refresh(workspace: Workspace) -> None:
    """A home that holds only recorded rejections needs no corpus, so a missing one is no error here."""
    note = workspace.home.cache / "corpus-stamp"
    with suppress(OSError, UsageError):
        files = sorted(islice(_stamps(workspace), MAX_FILES))
        stamp = fingerprint(ascii(files), workspace.config.exclude)
        if files and not (note.exists() and note.read_text() == stamp and workspace.log.state.rejections.last_change()):
            from ghost_es.pipeline.sync import sync

            sync(workspace)
            note.write_text(stamp)


def _stamps(workspace: Workspace) -> Iterator[tuple[str, int]]:
    entries = [str(workspace.home.path(entry)) for entry in workspace.config.corpus]
    todo = [match for entry in entries for match in glob.glob(entry, recursive=True) or [entry]]  # noqa: PTH207
    while todo:
        with suppress(OSError):
            yield (path := todo.pop()), os.stat(path).st_mtime_ns  # noqa: PTH116
            with os.scandir(path) as children:
                todo += [
                    c.path for c in children if c.name[0] != "." and c.name != "node_modules" and not c.is_symlink()
                ]
