"""The date of a document that does not state one: from its name, else its first commit, else its mtime."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

from ghost_es.core.idea import DOCUMENT_SUFFIXES
from ghost_es.intake.corpus import File
from ghost_es.intake.keys import document_name
from ghost_es.storage import git
from ghost_es.storage.home import repository_of

_DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")


def date_in_name(path: Path) -> str:
    for year, _, month, day in _DATE_IN_NAME.findall(document_name(path)):
        with suppress(ValueError):
            return date(int(year), int(month), int(day)).isoformat()
    return ""


def first_commits(files: Iterable[File]) -> dict[str, str]:
    """Dates by source, for the files that git knows. The date is empty if a shallow clone does not reach back to it."""
    by_repository: dict[Path | None, list[File]] = defaultdict(list)
    for file in files:
        by_repository[repository_of(file.path.parent)].append(file)
    dates: dict[str, str] = {}
    for repository, members in by_repository.items():
        added = _dates_added(repository, [file.path for file in members]) if repository else {}
        dates |= {file.source: added[file.path] for file in members if file.path in added}
    return dates


def date_modified(path: Path) -> str:
    try:
        return datetime.fromtimestamp(path.stat().st_mtime, UTC).date().isoformat()
    except (OSError, ValueError, OverflowError):  # gone since it was read, or stamped with nonsense
        return datetime.now(UTC).date().isoformat()


def _dates_added(repository: Path, paths: Sequence[Path]) -> dict[Path, str]:
    known_as = {path.relative_to(repository).as_posix(): path for path in paths}
    fields = iter(_history(repository, DOCUMENT_SUFFIXES | {path.suffix or path.name for path in paths}).split("\0"))
    added, day, cut_off = {}, "", git.cut_off_at(repository)
    for field in fields:  # newest first, so the oldest date is the one that stays
        if field.startswith("/"):
            commit, day = field[1:].split()
            if commit in cut_off:  # it seems to add every file
                day = ""
        elif field.strip() == "A" and (path := known_as.get(next(fields))):
            added[path] = day
        elif field.strip().startswith("R"):
            old, new = next(fields), next(fields)
            known_as.pop(old, None)  # whatever has that name now is another document
            if path := known_as.pop(new, None):
                known_as[old], added[path] = path, day
    return added


def _history(repository: Path, endings: set[str]) -> str:
    """When documents were added and renamed. Git sees a rename only if it is asked about both names."""
    log = ["log", "--diff-filter=AR", "--no-show-signature", "--name-status", "-z", "--format=/%H %as"]
    for renames in ("-M", "-M100%"):  # a partial clone lacks the old text, and shows only exact renames
        with suppress(git.GitFailed):
            patterns = (f":(icase)*{ending}" for ending in sorted(endings))
            return os.fsdecode(git.ask(repository, *log, renames, "--", *patterns))
    return ""
