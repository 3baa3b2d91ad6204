"""From corpus entries (files, folders and globs) to the documents that they name."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ghost_es.core.errors import UsageError
from ghost_es.core.idea import DOCUMENT_SUFFIXES
from ghost_es.intake.ignores import TOOL_FOLDERS, GitIgnores, is_ghost_output, is_worktree, patterns
from ghost_es.intake.keys import is_kept_beside
from ghost_es.intake.source import cannot_read, printable_name

MAX_FOLDER_DEPTH = 100


class File(NamedTuple):
    source: str  # as the user would name it
    path: Path  # absolute, with no link in it
    failure: str = ""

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


class Corpus:
    def __init__(self, base: Path, exclude: Sequence[str], never: Sequence[Path]) -> None:
        self._base = _real(base)
        self._exclude = patterns(exclude)
        self._never = [_real(base / folder) for folder in never]
        self._seen: set[Path] = set()

    def files(self, entry: str) -> list[File]:
        """The entry's documents in order of name, but for those that an earlier entry named."""
        root, glob = self._split(Path(entry))
        path = _real(self._base / root)
        if _is_missing(self._base / root):
            raise UsageError(
                f"{printable_name(entry)} does not exist (looked for {printable_name(str(path))}).\n"
                "Correct the path, or take it out of the corpus."
            )
        if self._is_fiction(path):
            return []
        if os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises where this says no
            found = list(self._walk(root, path, {glob}, GitIgnores(path), above=()))
        else:
            found = [] if self._exclude.match_file(root) or is_kept_beside(path) else [_file(root, path)]
        if glob.parts and not found:
            raise UsageError(f"No document matches {printable_name(entry)}.\nCorrect it, or take it out of the corpus.")
        return [file for file in found if self._is_new(file.path)]

    def _split(self, entry: Path) -> tuple[Path, Glob]:
        entry = Path(os.path.expanduser(entry))  # noqa: PTH111  Path.expanduser raises on an unknown user
        if os.path.lexists(self._base / entry):  # brackets can be part of a real name
            return entry, Glob()
        fixed = tuple(takewhile(lambda part: not re.search(r"[*?[]", part), entry.parts))
        return Path(*fixed), Glob(entry.parts[len(fixed) :])

    def _walk(
        self, source: Path, folder: Path, globs: set[Glob], ignores: GitIgnores, above: tuple[Path, ...]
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
            if (is_link and self._is_fiction(path)) or (is_folder and is_worktree(path)):
                continue
            if is_link and os.path.exists(path) and ignores.hide(path):  # noqa: PTH110
                continue
            if is_folder:
                yield from self._walk(shown, path, left, ignores, (*above, folder))
            elif Glob() in left and (
                child.suffix.lower() in DOCUMENT_SUFFIXES or (is_link and not os.path.exists(path))  # noqa: PTH110
            ):
                yield _file(shown, path)

    def _is_fiction(self, path: Path) -> bool:
        return any(is_ghost_output(part, self._never) for part in (path, *path.parents))

    def _is_new(self, path: Path) -> bool:
        new = path not in self._seen
        self._seen.add(path)
        return new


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
