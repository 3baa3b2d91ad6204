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
from ghost_es.intake.readings import Cache
from ghost_es.storage import git
from ghost_es.storage.home import repository_of

_DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")


def dates_of(files: Sequence[File], cache: Cache) -> dict[File, str]:
    dates = {file: day for file in files if (day := _date_in_name(file.path))}
    committed = dict(cache.before.first_commits)
    committed |= _first_commits(file for file in files if file not in dates and file.source not in committed)
    for file in (file for file in files if file not in dates):
        dates[file] = committed[file.source] if file.source in committed else _date_modified(file.path)
        if committed.get(file.source):  # an empty one is asked for again, since a clone can be deepened
            cache.after.first_commits[file.source] = dates[file]
    return dates


def _date_in_name(path: Path) -> str:
    for year, _, month, day in _DATE_IN_NAME.findall(document_name(path)):
        with suppress(ValueError):
            return date(int(year), int(month), int(day)).isoformat()
    return ""


def _first_commits(files: Iterable[File]) -> dict[str, str]:
    """Dates by source, for the files that git knows. The date is empty if a shallow clone does not reach back to it."""
    by_repository: dict[Path, dict[str, str]] = defaultdict(dict)
    for file in files:
        if repository := repository_of(file.path.parent):
            by_repository[repository][file.path.relative_to(repository).as_posix()] = file.source
    return {source: day for each in by_repository.items() for source, day in _dates_added(*each).items()}


def _date_modified(path: Path) -> str:
    try:
        return datetime.fromtimestamp(path.stat().st_mtime, UTC).date().isoformat()
    except (OSError, ValueError, OverflowError):  # gone since it was read, or stamped with nonsense
        return datetime.now(UTC).date().isoformat()


def _dates_added(repository: Path, known_as: dict[str, str]) -> dict[str, str]:
    """`known_as` has each source by its name in the repository, and follows that name back through the history."""
    endings = DOCUMENT_SUFFIXES | {path.suffix or path.name for path in map(Path, known_as)}
    fields = iter(_history(repository, endings).split("\0"))
    added, day, cut_off = {}, "", git.cut_off_at(repository)
    for field in fields:  # newest first, so the oldest date is the one that stays
        if field.startswith("/"):
            commit, day = field[1:].split()
            if commit in cut_off:  # it seems to add every file
                day = ""
        elif field.strip() == "A" and (source := known_as.get(next(fields))):
            added[source] = day
        elif field.strip().startswith("R"):
            old, new = next(fields), next(fields)
            known_as.pop(old, None)  # whatever has that name now is another document
            if source := known_as.pop(new, None):
                known_as[old], added[source] = source, day
    return added


def _history(repository: Path, endings: set[str]) -> str:
    """When documents were added and renamed. Git sees a rename only if it is asked about both names."""
    log = ["log", "--diff-filter=AR", "--no-show-signature", "--name-status", "-z", "--format=/%H %as"]
    for renames in ("-M", "-M100%"):  # a partial clone lacks the old text, and shows only exact renames
        with suppress(git.GitFailed):
            patterns = (f":(icase)*{ending}" for ending in sorted(endings))
            return os.fsdecode(git.ask(repository, *log, renames, "--", *patterns))
    return ""
