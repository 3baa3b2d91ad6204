"""Counts a process's writes, and kills it at a chosen one. Only for a forked child: nothing here is ever undone."""

import io
import os
import sys
from pathlib import Path

import apsw

DIED = 86
AUDITED = {"os.mkdir": "mkdir", "os.rename": "rename", "os.remove": "unlink"}


class Fuse:
    """A point is the moment before a write, or the middle of one."""

    def __init__(self, home, fatal_point):
        self.points, self._home, self._fatal_point = [], str(home), fatal_point

    def arm(self):
        self._vfs = _VFS(self)
        sys.addaudithook(self._audit)
        plain_open, plain_fsync = io.open, os.fsync

        def watched_open(path, mode="r", *arguments, **options):
            file = plain_open(path, mode, *arguments, **options)
            return _File(self, file) if self._is_ours(path) and file.writable() else file

        def watched_fsync(descriptor):
            self.reach("file sync", "")
            plain_fsync(descriptor)

        io.open, os.fsync = watched_open, watched_fsync

    def reach(self, kind, path, last_act=lambda: None):
        if len(self.points) == self._fatal_point:
            self._fatal_point = None
            last_act()
            os._exit(DIED)  # no `finally`, no `except` and no buffer outlives this
        self.points.append((kind, Path(path).name))

    def _audit(self, event, arguments):
        if event == "open" and self._is_ours(arguments[0]) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self.reach("file create", arguments[0])
        elif event in AUDITED and self._is_ours(arguments[0]):
            self.reach(f"file {AUDITED[event]}", arguments[0])

    def _is_ours(self, path):
        return str(path).startswith(self._home)


class _File:
    def __init__(self, fuse, file):
        self._fuse, self._file = fuse, file

    def write(self, data):
        def tear():
            self._file.write(data[: len(data) // 2])
            self._file.flush()

        self._fuse.reach("file write", self._file.name)
        self._fuse.reach("file torn write", self._file.name, tear)
        return self._file.write(data)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._file.close()

    def __getattr__(self, name):
        return getattr(self._file, name)


class _VFS(apsw.VFS):
    def __init__(self, fuse):
        self._fuse, self._base = fuse, apsw.vfs_names()[0]
        super().__init__("fuse", self._base, makedefault=True)

    def xOpen(self, name, flags):
        return _Database(self._fuse, self._base, name, flags)

    def xDelete(self, name, sync_folder):
        self._fuse.reach("database delete", name)
        super().xDelete(name, sync_folder)


class _Database(apsw.VFSFile):
    def __init__(self, fuse, base, name, flags):
        self._fuse, self._path = fuse, name.filename() if isinstance(name, apsw.URIFilename) else name or ""
        super().__init__(base, name, flags)

    def xWrite(self, data, offset):
        write = super().xWrite
        self._fuse.reach("database write", self._path)
        self._fuse.reach("database torn write", self._path, lambda: write(bytes(data)[: len(data) // 2], offset))
        write(data, offset)

    def xSync(self, flags):
        self._fuse.reach("database sync", self._path)
        super().xSync(flags)

    def xTruncate(self, size):
        self._fuse.reach("database truncate", self._path)
        super().xTruncate(size)
