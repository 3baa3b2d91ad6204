"""The folder that holds one config, one log and its ghosts."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from ghost_es.core.errors import Fault
from ghost_es.core.events import File
from ghost_es.storage.files import is_plain_file, sha256_of, user_path, write_atomically

CONFIG_NAME = "ghost.toml"
# Whatever is in these is never a document or a note.
OWN_FOLDERS = ("ghosts", "gates", "retired", "lessons", "digests", "calls", "bugs", "rulings", "cache")
PAGE_BYTES = 4096  # a database of one page holds no events
MOUNTS = Path("/proc/self/mounts")
NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "sshfs", "9p", "afs", "ceph", "glusterfs", "lustre", "davfs", "rclone")
Note = Literal[
    "last-tick",
    "last-retest",
    "hook-trouble",
    "log-trouble",
    "rulings-seen",
    "sink-settled",
    "corpus-stamp",
    "hook-stamp",
]


class Busy(Exception):
    """Another process is running in this home."""


class NotAsLogged(Fault):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"{path} is gone, or was changed after it was logged.\n"
            "Restore it from a backup. If it belongs to an unfinished run, `ghost-es run` makes it again."
        )


class Home:
    def __init__(self, root: Path) -> None:
        self.root = user_path(root).resolve()
        self.config = self.root / CONFIG_NAME
        self.events = self.root / "events.db"
        self.ghosts = self.root / "ghosts"
        self.gates = self.root / "gates"
        self.retired = self.root / "retired"
        self.lessons = self.root / "lessons"
        self.digests = self.root / "digests"
        self.bugs = self.root / "bugs"
        self.rulings = self.root / "rulings"
        self.calls = self.root / "calls"
        self.cache = self.root / "cache"
        self.own_folders = [self.root / name for name in OWN_FOLDERS]
        self.spare_space = self.cache / "spare-space"  # given up when the disk is full, so that this can be logged
        self.snapshots = self.cache / "source"
        self.packages = self.cache / "packages"
        self.toolchains = self.cache / "toolchains"

    def path(self, written: str) -> Path:
        """A path as the config or the log writes it."""
        return self.root / user_path(written)

    def calls_of(self, run: str) -> Path:
        """Where prompts and answers are kept: in its ghost, if it has one."""
        if re.fullmatch(r"\d{8}-\w{8}", run):
            return self.ghosts / run / "calls"
        return self.kept_out_of_git(self.calls) / run

    def kept_out_of_git(self, folder: Path) -> Path:
        """The home may be in a repository, with a .gitignore that is older than this folder."""
        if not (ignore := folder / ".gitignore").exists():
            write_atomically(ignore, "*\n")
        return folder

    def file(self, path: Path) -> File:
        return File(path.relative_to(self.root).as_posix(), sha256_of(path))

    def is_as_logged(self, file: File) -> bool:
        return is_plain_file(path := self.path(file.path)) and sha256_of(path) == file.sha256

    def read(self, file: File) -> str:
        if not self.is_as_logged(file):
            raise NotAsLogged(file.path)
        return self.path(file.path).read_text(encoding="utf-8", errors="replace")

    def noted(self, name: Note) -> str:
        """Empty if there is no such note."""
        try:
            return (self.cache / name).read_text(encoding="utf-8", errors="replace")
        except OSError:
            return ""

    def note(self, name: Note, text: str) -> None:
        """A note only saves work, or tells status something, so one that cannot be written is done without."""
        with suppress(OSError):
            self.cache.mkdir(exist_ok=True)
            (self.cache / name).write_text(text, encoding="utf-8", errors="replace")

    def has_lost_its_log(self) -> bool:
        """Asked before SQLite is, which would take an empty file for a new database and delete its write-ahead log."""
        in_wal, in_file = _size(self.root / "events.db-wal"), _size(self.events)
        if in_file > PAGE_BYTES or (in_file == PAGE_BYTES and in_wal):
            return False
        was_used = bool(in_wal) or any(self.ghosts.glob("*/spec.md"))
        return was_used and _size(self.events) == in_file  # another process may be making it

    def sink_as_of(self, seq: int) -> Path:
        """Where a backup keeps the memories of a sink that is outside the home."""
        return self.root / f"sink-at-{seq}"

    def file_system_warning(self) -> str | None:
        """Linux only. SQLite's write-ahead log needs memory that machines cannot share."""
        try:
            mounts = [line.split()[1:3] for line in MOUNTS.read_text(errors="replace").splitlines()]
        except OSError:
            return None
        above = [(point, kind) for point, kind in mounts if self.root.is_relative_to(point.replace("\\040", " "))]
        kind = max(reversed(above), key=lambda mount: len(mount[0]), default=("", ""))[1]
        if not kind.removeprefix("fuse.").startswith(NETWORK_FILE_SYSTEMS):
            return None
        return (
            f"This home is on a network file system ({kind}), where its log can be corrupted. Move it to a local disk."
        )

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One run at a time. The kernel releases the lock however its holder dies."""
        with (self.root / "run.lock").open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Busy from None
            yield

    @contextmanager
    def lock_if_possible(self, name: str, kind: int) -> Iterator[bool]:
        """Yields False only if another process holds it: a home that cannot be written is still read."""
        with ExitStack() as held:
            is_free = True
            try:
                self.cache.mkdir(exist_ok=True)
                fcntl.flock(held.enter_context((self.cache / name).open("a")), kind)
            except OSError as error:
                is_free = not isinstance(error, BlockingIOError)
            yield is_free


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def named_home(flag: str | None) -> Home | None:
    name = flag or os.environ.get("GHOST_HOME")
    return Home(Path(name)) if name else None


def default_home() -> Home:
    from platformdirs import user_data_path

    return Home(user_data_path("ghost-es"))


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def find_home(flag: str | None) -> Home:
    """An agent calls us from wherever it happens to be, so the folders above that are tried too."""
    name, here = flag or os.environ.get("GHOST_HOME"), Path.cwd()
    if name and name.startswith("~"):
        return Home(Path(name))
    folders, top = (here, *here.parents), repository_of(here) or here
    names = {folder: [".", ".ghosts"] if folder.is_relative_to(top) else ["."] for folder in folders}
    tried = (Home(folder / each) for folder in folders for each in ([name] if name else names[folder]))
    return next((home for home in tried if home.config.is_file()), None) or named_home(flag) or default_home()
