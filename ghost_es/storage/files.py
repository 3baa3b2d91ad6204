"""Writing that survives a crash, and reading that never follows a link."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

PARTIAL = ".{}.partial"  # a name that no store ingests


def write_atomically(path: Path, content: bytes | str | Iterable[str], *, is_private: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(PARTIAL.format(path.name))
    try:
        if is_private:
            partial.touch(0o600)
        with partial.open("wb") as file:
            for piece in (content,) if isinstance(content, str | bytes) else content:
                file.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def discard_partials(folder: Path, pattern: str) -> None:
    """What a crash left of atomic writes to the names that match."""
    for partial in folder.glob(PARTIAL.format(pattern)):
        partial.unlink()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_plain_file(path: Path) -> bool:
    try:
        return stat.S_ISREG(path.lstat().st_mode)
    except OSError:
        return False


def walk(folder: Path) -> Iterator[os.DirEntry[str]]:
    """In a stable order, each folder before what it holds. Not recursive: a ghost may nest folders without end."""
    todo = [str(folder)]
    while todo:
        with suppress(OSError), os.scandir(todo.pop()) as found:
            entries = sorted(found, key=lambda entry: entry.name)
            todo += [entry.path for entry in reversed(entries) if entry.is_dir(follow_symlinks=False)]
            yield from entries


def plain_files(folder: Path) -> Iterator[Path]:
    """Readable regular files only. A ghost may leave links, pipes and locked files."""
    files = (entry.path for entry in walk(folder) if entry.is_file(follow_symlinks=False))
    return (Path(path) for path in files if os.access(path, os.R_OK))


def tree_sha256(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in plain_files(folder):
        digest.update(b"%b\0%b\n" % (bytes(path.relative_to(folder)), sha256_of(path).encode()))
    return digest.hexdigest()


def disk_bytes(folder: Path) -> int:
    total = 0
    for path in plain_files(folder):
        with suppress(FileNotFoundError):  # a build may be at work in there
            total += path.lstat().st_size
    return total


def user_path(written: str | Path) -> Path:
    """A `~name` that is no user's is an ordinary name, as it is to a shell. Path.expanduser would raise."""
    return Path(os.path.expanduser(written))  # noqa: PTH111
