"""The files tracked at one commit, read from git's objects: no working tree, hook, filter or history is involved."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from ghost_es.adapters.supplies import staging_in
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.text import count, one_line, size
from ghost_es.ports.supplies import Snapshot

MAX_FILES, MAX_BYTES = 200_000, 1_000_000_000
LINK, SUBMODULE, EXECUTABLE = "120000", "160000", "100755"
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
NAMES_SHOWN = 3
MEND = "Correct source under [build] in ghost.toml, or take it out."


class Entry(NamedTuple):
    mode: str
    id: str
    size_bytes: int
    path: PurePosixPath


class Repository:
    def __init__(self, folder: Path, cache: Path, private: Sequence[Path] = ()) -> None:
        """`folder` may be one inside a repository. `private` paths stay out of a snapshot even if they are tracked."""
        self._folder, self._cache = folder.resolve(), cache
        inside = (path.resolve() for path in private if path.resolve().is_relative_to(self._folder))
        self._private = sorted({path.relative_to(self._folder).as_posix() for path in inside})

    def head(self) -> str:
        self._git("rev-parse", "--git-dir", failure="is not a git repository that can be read")
        return (
            self._git("rev-parse", "--verify", "--quiet", "HEAD^{commit}", failure="has no commit yet").decode().strip()
        )

    def snapshot(self, commit: str) -> Snapshot:
        kept = self._cache / f"{commit[:12]}-{fingerprint(commit, str(self._folder), self._private)[:8]}"
        if not ((kept / "left-out.json").is_file() and (kept / "tree").is_dir()):
            entries = self.entries(commit)
            with staging_in(self._cache) as staging:
                (staging / "left-out.json").write_bytes(msgspec.json.encode(self._write(entries, staging / "tree")))
                os.sync()  # or a power cut could leave a snapshot of empty files
                staging.rename(kept)
        return Snapshot(commit, kept / "tree", msgspec.json.decode((kept / "left-out.json").read_bytes(), type=str))

    def entries(self, commit: str) -> list[Entry]:
        listed = self._git("ls-tree", "-r", "-l", "-z", commit, failure=f"no longer has the commit {commit[:12]}")
        entries = []
        for row in os.fsdecode(listed).split("\0")[:-1]:
            facts, _, name = row.partition("\t")
            mode, _, id, length = facts.split()
            path = PurePosixPath(name)
            is_safe = not path.is_absolute() and {"..", ".git"}.isdisjoint(map(str.lower, path.parts))
            if is_safe and not any(path.is_relative_to(private) for private in self._private):
                entries.append(Entry(mode, id, int(length) if length.isdigit() else 0, path))
        total_bytes = sum(entry.size_bytes for entry in entries)
        if all(entry.mode == SUBMODULE for entry in entries):
            raise UsageError(f"The source {self._folder} has no committed file.\n{MEND}")
        if len(entries) > MAX_FILES or total_bytes > MAX_BYTES:
            raise UsageError(
                f"The source {self._folder} has {count(len(entries), 'file')} and {size(total_bytes)}; the limit is "
                f"{count(MAX_FILES, 'file')} and {size(MAX_BYTES)}.\nSet source under [build] to a folder inside it."
            )
        return entries

    def _write(self, entries: list[Entry], tree: Path) -> str:
        """Returns what was left out. Links are made last, so that nothing is ever written through one."""
        blobs, links, pointers = [entry for entry in entries if entry.mode != SUBMODULE], {}, []
        for folder in {entry.path.parent for entry in blobs}:
            (tree / folder).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile() as wanted:
            wanted.write("".join(f"{entry.id}\n" for entry in blobs).encode())
            wanted.seek(0)
            with self._start("cat-file", "--batch", "--buffer", stdin=wanted.fileno()) as git:
                assert git.stdout
                for entry in blobs:
                    if git.stdout.readline().split()[1:2] != [b"blob"]:
                        raise Fault(f"The source {self._folder} lacks {entry.path}.\nUse a clone with no --filter.")
                    content = git.stdout.read(entry.size_bytes + 1)[:-1]
                    if entry.mode == LINK:
                        links[entry.path] = os.fsdecode(content)
                    elif content.startswith(LFS_POINTER):
                        pointers.append(entry.path)
                    else:
                        (tree / entry.path).write_bytes(content)
                        (tree / entry.path).chmod(0o755 if entry.mode == EXECUTABLE else 0o644)
        left_out = {
            "submodule": [entry.path for entry in entries if entry.mode == SUBMODULE],
            "Git LFS file": pointers,
            "outward link": _link_within(tree, links),
        }
        named = (
            f"{count(len(paths), kind)} ({one_line(', '.join(map(str, paths[:NAMES_SHOWN])), 150)})"
            for kind, paths in left_out.items()
            if paths
        )
        return ", ".join(named)

    def _git(self, *arguments: str, failure: str) -> bytes:
        with self._start(*arguments) as git:
            output, errors = git.communicate()
        if git.returncode:
            said = f" ({one_line(errors.decode(errors='replace'), 200)})" if errors else ""
            raise UsageError(f"The source {self._folder} {failure}{said}.\n{MEND}")
        return output

    def _start(self, *arguments: str, stdin: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        # Inside a git hook, GIT_DIR and its like would name another repository.
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or "CONFIG" in name}
        argv = ["git", "-C", str(self._folder), "-c", "protocol.allow=never", *arguments]
        try:
            return subprocess.Popen(argv, env=env, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        except FileNotFoundError:
            raise Fault("source needs git, which was not found.\nInstall git.") from None


def _link_within(tree: Path, links: dict[PurePosixPath, str]) -> list[PurePosixPath]:
    """Makes the links that stay inside the tree, and returns the others. One link can lead through another."""
    for path, target in links.items():
        with suppress(FileExistsError, FileNotFoundError, ValueError):
            (tree / path).symlink_to(target)
    made = [path for path in links if (tree / path).is_symlink()]
    outward = [path for path in made if not Path(os.path.realpath(tree / path)).is_relative_to(tree.resolve())]
    for path in outward:
        (tree / path).unlink()
    return outward


def check_source(folder: Path) -> None:
    """Raises UsageError unless a snapshot could be made of it."""
    repository = Repository(folder, cache=Path())
    repository.entries(repository.head())
