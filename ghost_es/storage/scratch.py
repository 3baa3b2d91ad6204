"""Temporary folders that outlive no crash, and copying and removing whatever a ghost has left in a folder."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = "ghost-es-tmp-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Each is locked while it is in use. The kernel drops a dead process's lock, so the next one clears up after it."""
    _remove_abandoned()
    unnamed = Path(tempfile.mkdtemp(prefix=".")).resolve()
    with _locked(unnamed):
        folder = unnamed.rename(unnamed.with_name(PREFIX + unnamed.name[1:]))
        try:
            yield folder
        finally:
            remove_tree(folder)


def copy_tree(source: Path, target: Path) -> None:
    """A link stays a link. Pipes and locked files, which a ghost may leave, are passed over."""
    with suppress(shutil.Error, RecursionError):
        shutil.copytree(source, target, symlinks=True)


def remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):  # locked folders, or more levels than Python can follow
        subprocess.run(["/bin/sh", "-c", 'chmod -R u+rwX "$0"; rm -rf "$0"', folder], capture_output=True)


def _remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            if folder.lstat().st_uid == os.geteuid():
                with _locked(folder):
                    remove_tree(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)
