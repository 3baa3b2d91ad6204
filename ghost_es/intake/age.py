"""The date of a document that does not state one: from its name, else its first commit, else its mtime."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

from ghost_es.intake.corpus import File
from ghost_es.intake.ignores import repository_of
from ghost_es.intake.keys import document_name

GIT_TIMEOUT_S = 60
MAX_PATHSPECS = 100

_DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")


def date_in_name(path: Path) -> str:
    for year, _, month, day in _DATE_IN_NAME.findall(document_name(path)):
        with suppress(ValueError):
            return date(int(year), int(month), int(day)).isoformat()
    return ""


def first_commits(files: Iterable[File]) -> dict[str, str]:
    """Dates by source, for the files that git knows. One call for each repository."""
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
    wanted = paths if len(paths) <= MAX_PATHSPECS else [Path(os.path.commonpath(paths))]
    log = ["log", "--diff-filter=A", "--no-renames", "--no-show-signature", "--name-only", "-z", "--format=/%as"]
    try:
        output = subprocess.check_output(
            ["git", "--literal-pathspecs", *log, "--", *wanted],
            cwd=repository,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=GIT_TIMEOUT_S,
        )
    except (OSError, subprocess.SubprocessError):
        return {}
    added, day = {}, ""
    for field in os.fsdecode(output).split("\0"):  # newest first, so the oldest date is the one that stays
        if field.startswith("/"):  # no path that git prints starts so
            day = field[1:]
        elif field:
            added[repository / field.removeprefix("\n")] = day
    return added
