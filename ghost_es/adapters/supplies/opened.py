"""Which files of a snapshot a script reads, as the kernel tells it. A retest is due when one of them changes."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ghost_es.ports.sandbox import Opened

IN_OPEN, IN_Q_OVERFLOW, IN_ISDIR = 0x20, 0x4000, 0x40000000
EVENT = struct.Struct("iIII")
MAX_FILES = 1000  # one that reads more is taken to rest on everything


@contextmanager
def watching(tree: Path) -> Iterator[Opened]:
    opened, libc = Opened(), ctypes.CDLL(None)
    if sys.platform != "linux" or (queue := libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)) < 0:
        yield opened
        return
    try:
        names = [Path(folder) for folder, _, _ in os.walk(tree)]  # first, since walking opens them
        folders = {libc.inotify_add_watch(queue, bytes(name), IN_OPEN): name.relative_to(tree) for name in names}
        yield opened
        files = None if -1 in folders else _files_in(queue, folders)
        opened.files = tuple(sorted(files)) if files is not None and len(files) <= MAX_FILES else None
    finally:
        os.close(queue)


def _files_in(queue: int, folders: dict[int, Path]) -> set[str] | None:
    files = set()
    with suppress(BlockingIOError):
        while events := os.read(queue, 1 << 20):
            at = 0
            while at < len(events):
                watch, mask, _, length = EVENT.unpack_from(events, at)
                at += EVENT.size + length
                if mask & IN_Q_OVERFLOW:
                    return None
                if mask & IN_OPEN and not mask & IN_ISDIR:
                    files.add(str(folders[watch] / events[at - length : at].rstrip(b"\0").decode(errors="replace")))
    return files
