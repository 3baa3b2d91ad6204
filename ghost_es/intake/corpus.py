"""From corpus entries (files, folders and globs) to the documents that they name.

A walk leaves out ghost-es's own output, second checkouts, and what git ignores.
"""

import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from glob import escape
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.idea import DOCUMENT_SUFFIXES
from ghost_es.intake.keys import DIFF, WITHDRAWN
from ghost_es.intake.source import Source, Unreadable, cannot_read, printable_name
from ghost_es.storage import git
from ghost_es.storage.files import user_path
from ghost_es.storage.home import Home, repository_of

MAX_FOLDER_DEPTH = 100
HOME_FOLDERS = {folder.name for folder in Home(Path()).own_folders}
TOOL_FOLDERS = {".git", ".hg", ".venv", "node_modules"}
MAX_MARKER_BYTES = 8192

_LIST_KEPT = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
_WORKTREE = re.compile(rb"gitdir: .*[/\\]worktrees[/\\][^/\\]+$")


class File(NamedTuple):
    source: str  # as the user would name it
    path: Path  # absolute, with no link in it
    failure: str = ""

    def load(self) -> Source:
        if self.failure:
            raise Unreadable(self.failure)
        return Source.load(self.path)

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever the file does."""
        try:
            found = self.path.stat()
        except OSError:
            return ()
        return found.st_size, found.st_mtime_ns, found.st_ctime_ns


class Glob(NamedTuple):
    """What is left of a pattern to match, one part for each level of folders. With none left, everything matches."""

    parts: tuple[str, ...] = ()

    def after(self, name: str) -> list["Glob"]:
        if not self.parts:
            return [self]
        first, rest = self.parts[0], Glob(self.parts[1:])
        if first == "**":
            return [self, *rest.after(name)]
        return [rest] if fnmatchcase(name, first) else []


def list_files(
    entries: Sequence[str], *, base: Path, exclude: Sequence[str] = (), never: Sequence[Path] = ()
) -> list[File]:
    """The documents in files, folders and globs, each once. `exclude` holds gitignore patterns, and `never` folders."""
    corpus = _Corpus(base, exclude, never)
    found: dict[Path, File] = {}
    for entry in entries:
        for file in corpus.files(entry):
            found.setdefault(file.path, file)
    return list(found.values())


class _Corpus:
    def __init__(self, base: Path, exclude: Sequence[str], never: Sequence[Path]) -> None:
        self._base = _real(base)
        self._exclude = GitIgnoreSpec([])
        for line in exclude:
            with suppress(ValueError):  # like git, pass over a line that is no valid pattern
                self._exclude += GitIgnoreSpec.from_lines([line])
        self._never = [_real(base / folder) for folder in never]

    def files(self, entry: str) -> list[File]:
        """The entry's documents in order of name."""
        root, glob = self._split(user_path(Path(entry)))
        path = _real(self._base / root)
        if _is_missing(self._base / root):
            raise UsageError(
                f"{printable_name(entry)} does not exist (looked for {printable_name(str(path))}).\n"
                "Correct the path, or take it out of the corpus."
            )
        if is_fiction(path, self._never):
            return []
        if os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises where this says no
            found = list(self._walk(root, path, {glob}, GitIgnores(path), above=()))
        else:
            # Even if a shell's `*` names it: the ideas in a pull request's diff would not be known for a stranger's.
            is_left_out = self._exclude.match_file(root) or path.suffix in (DIFF, WITHDRAWN)
            found = [] if is_left_out else [_file(root, path)]
        if glob.parts and not found:
            raise UsageError(f"No document matches {printable_name(entry)}.\nCorrect it, or take it out of the corpus.")
        return found

    def _split(self, entry: Path) -> tuple[Path, Glob]:
        if os.path.lexists(self._base / entry):  # brackets can be part of a real name
            return entry, Glob()
        fixed = tuple(takewhile(lambda part: not re.search(r"[*?[]", part), entry.parts))
        return Path(*fixed), Glob(entry.parts[len(fixed) :])

    def _walk(
        self, source: Path, folder: Path, globs: set[Glob], ignores: "GitIgnores", above: tuple[Path, ...]
    ) -> Iterator[File]:
        if folder in above or len(above) > MAX_FOLDER_DEPTH:
            why = "a symlink loop" if folder in above else f"more than {MAX_FOLDER_DEPTH} folders deep"
            yield _file(source, self._base / source, why)
            return
        try:
            with os.scandir(folder) as found:
                children = sorted(entry.name for entry in found if _may_lead_to_a_document(entry))
        except OSError as error:
            yield _file(source, folder, cannot_read(error))
            return
        for child in map(folder.joinpath, children):
            left = {rest for glob in globs for rest in glob.after(child.name)}
            is_folder = os.path.isdir(child)  # noqa: PTH112
            slash, shown = "/" if is_folder else "", source / child.name
            if not left or child.name in TOOL_FOLDERS or is_ghost_output(child, self._never):
                continue
            if self._exclude.match_file(f"{shown}{slash}") or ignores.hide(child):
                continue
            is_link = os.path.islink(child)  # noqa: PTH114
            path = _real(child) if is_link else child
            if (is_link and is_fiction(path, self._never)) or (is_folder and _is_worktree(path)):
                continue
            if is_link and os.path.exists(path) and ignores.hide(path):  # noqa: PTH110
                continue
            if is_folder:
                yield from self._walk(shown, path, left, ignores, (*above, folder))
            elif Glob() in left and (
                child.suffix.lower() in DOCUMENT_SUFFIXES or (is_link and not os.path.exists(path))  # noqa: PTH110
            ):
                yield _file(shown, path)


def _may_lead_to_a_document(entry: os.DirEntry[str]) -> bool:
    return not entry.is_file(follow_symlinks=False) or entry.name[entry.name.rfind(".") :].lower() in DOCUMENT_SUFFIXES


def _file(source: Path, path: Path, failure: str = "") -> File:
    return File(printable_name(source.as_posix()), path, failure)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop


def _is_missing(path: Path) -> bool:
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def is_fiction(real: Path, never: Sequence[Path] = ()) -> bool:
    """Whether it is something that ghost-es wrote, or is inside such a folder."""
    return any(is_ghost_output(each, never) for each in (real, *real.parents))


def is_ghost_output(real: Path, never: Sequence[Path]) -> bool:
    """Of this very file or folder, which is enough for a walk that has asked it of each folder on the way down."""
    return (
        (real.name.lower().startswith("ghost--") and real.suffix.lower() == ".md")
        or real in never
        or (real.name in HOME_FOLDERS and os.path.lexists(real.with_name("ghost.toml")))
    )


def _is_worktree(folder: Path) -> bool:
    """A second checkout holds copies, often stale. A submodule has a .git file too, but documents of its own."""
    marker = folder / ".git"
    with suppress(OSError):
        if marker.is_file():
            with marker.open("rb") as file:
                return bool(_WORKTREE.match(file.readline(MAX_MARKER_BYTES)))
    return False


class GitIgnores:
    """What git ignores, by any of its means. Naming a folder overrules only the rule that ignores that folder."""

    def __init__(self, named: Path) -> None:
        self._named = named
        self._kept: dict[Path, set[str] | None] = {}  # by folder; None if nothing in it is ignored

    def hide(self, path: Path) -> bool:
        """`path` is absolute, with no link above it."""
        kept = self._kept_in(path.parent)
        return kept is not None and _composed(str(path)) not in kept

    def _kept_in(self, folder: Path) -> set[str] | None:
        if folder not in self._kept:
            is_inside = self._named in folder.parents
            inherited = self._kept_in(folder.parent) if is_inside else None
            if os.path.lexists(folder / ".git") and not (is_inside and self.hide(folder)):
                inherited = None  # a nested repository has rules of its own
            try:
                self._kept[folder] = self._ask(folder) if inherited is None else inherited
            except git.GitFailed as said:
                raise Fault(
                    f"git could not say which files it ignores in {folder}, so none was read: {said}\n"
                    "See that `git status` works there."
                ) from None
        return self._kept[folder]

    def _ask(self, folder: Path) -> set[str] | None:
        repository = repository_of(folder)
        if repository and _is_sound(repository):
            return self._ask_in(repository, folder, git.whoever_owns(repository))
        if not (repository or os.path.lexists(folder / ".gitignore")):
            return None
        with tempfile.TemporaryDirectory() as empty:  # a copy without its history still has its .gitignore
            git.ask(Path(empty), "init", "--bare", "--template=")
            top = repository or folder
            return self._ask_in(top, folder, (f"--git-dir={empty}", f"--work-tree={top}"))

    def _ask_in(self, repository: Path, folder: Path, options: Sequence[str]) -> set[str] | None:
        inside = folder.relative_to(repository)
        is_named = folder.is_relative_to(self._named) and folder != repository
        way_down = (inside, *inside.parents[:-1]) if is_named else ()
        exceptions = [f"--exclude=!/{escape(str(each))}/" for each in way_down]
        listed = git.ask(folder, *options, *_LIST_KEPT, *exceptions)
        if is_named and not listed:
            with suppress(git.GitFailed):  # which is how it says no
                git.ask(repository, *options, "check-ignore", "--quiet", f"./{inside}/")
                return None  # one rule, such as *, ignores the whole of what the config asks for
        return _with_their_folders(folder, listed)


def _is_sound(repository: Path) -> bool:
    """A copy of a submodule or a worktree has a .git that leads nowhere."""
    try:
        git.ask(repository, "rev-parse", "--resolve-git-dir", ".git")
    except git.GitFailed:
        if (repository / ".git/objects").exists():
            raise
        return False
    return True


def _with_their_folders(folder: Path, listed: bytes) -> set[str]:
    kept: set[str] = set()
    for name in _composed(os.fsdecode(listed)).split("\0"):
        while name and name not in kept:
            kept.add(name)
            name = name.rpartition("/")[0]
    start = _composed(str(folder)).rstrip("/")
    return {f"{start}/{name}" for name in kept}


def _composed(name: str) -> str:
    """On macOS, git and the file system may spell an accent differently."""
    return unicodedata.normalize("NFC", name)
