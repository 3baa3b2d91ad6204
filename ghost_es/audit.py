"""Reading the log back: as it stood at some time, or checked from end to end."""

import re
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from ghost_es import database
from ghost_es import events as e
from ghost_es.app import App
from ghost_es.errors import GhostError
from ghost_es.files import is_plain_file, tree_sha256
from ghost_es.home import Home
from ghost_es.log import BrokenLog, Log
from ghost_es.memory.shelf import holds, whereabouts
from ghost_es.projections import TABLES, State
from ghost_es.provenance.marking import FILE_PATTERN
from ghost_es.provenance.verify import front_matter
from ghost_es.story import files_of

Standing = Literal["intact", "changed", "deleted"]


class Audit(NamedTuple):
    fault: str | None  # the first
    notes: list[str]  # what a person may do, such as deleting a ghost


class Unsound(GhostError):
    """Something disagrees with the log."""


def state_at(log: Log, at: int) -> State:
    """Order is by sequence, so this is the log up to its first event after `at`."""
    past = Log()
    with log.snapshot():
        past.rebuild(takewhile(lambda record: record.at <= at, log.records()))
    return past.state


def audit(app: App) -> Audit:
    notes: list[str] = []
    # Listed first: a memory that is emitted meanwhile would be ahead of the snapshot.
    witnesses = sorted([*app.sink.glob(FILE_PATTERN), *app.home.retired.glob(FILE_PATTERN)])
    try:
        with app.log.snapshot():
            check_log(app.log)
            _check_pages(app.log)
            for checks in (_check_heads(app, witnesses), _check_ghosts(app), _check_memories(app)):
                notes.extend(checks)
    except (BrokenLog, Unsound) as fault:
        return Audit(str(fault), notes)
    return Audit(None, notes)


def check_log(log: Log) -> None:
    """The chain, every transition, and the projections against a fresh fold."""
    fresh = log.fold(log.records())
    for table in TABLES:
        stored = log.db.execute(f"SELECT id, CAST(value AS BLOB) FROM {table} ORDER BY id")
        for found, implied in zip_longest(stored, fresh.encoded(table)):
            if found != implied:
                raise Unsound(
                    f'The table {table} differs from what the events imply, at "{(implied or found)[0]}".\n'
                    f'Drop it, and the next command folds it again: sqlite3 events.db "DROP TABLE {table}"'
                )


def standing_of(home: Home, file: e.File) -> Standing:
    if home.is_as_logged(file):
        return "intact"
    return "changed" if (path := home.path(file.path)).exists() or path.is_symlink() else "deleted"


def _check_pages(log: Log) -> None:
    if (damage := log.db.execute("PRAGMA integrity_check(1)").get) != "ok":
        raise Unsound(f"events.db is damaged ({damage}).\n{database.WAY_BACK}")


def _check_heads(app: App, witnesses: list[Path]) -> Iterator[str]:
    """A chain cannot see that its tail was cut off or computed again. The memories can."""
    for path in filter(is_plain_file, witnesses):
        facts = front_matter(path.read_text(encoding="utf-8", errors="replace"))
        if not (head := re.fullmatch(r"(\d{1,18})-(\w+)", str(facts.get("chain_head")))):
            continue
        run, seq = str(facts.get("run")), int(head[1])
        is_logged, is_on_the_chain = app.log.state.memories.get(run), app.log.hash_at(seq).hex() == head[2]
        if is_logged and is_on_the_chain:
            continue
        if not (is_logged or is_on_the_chain or (app.home.ghosts / run).is_dir()):
            yield f"{path.name} is not from this log. Another home may share the sink."
            continue
        what = "was cut off" if seq > app.log.head()[0] or is_on_the_chain else "was rewritten or cut off"
        raise Unsound(
            f"The log {what}: {path.name} was made after event {seq} of a chain that this one is not all of.\n"
            "Restore a later backup of events.db. If there is none, move that memory to a folder of your own."
        )


def _check_ghosts(app: App) -> Iterator[str]:
    """A person may delete a ghost, or part of one, but not edit it."""
    home, deleted = app.home, set()
    for record in app.log.records():
        for file in files_of(event := record.event):
            if file == getattr(event, "memory", None):  # a store may rewrite its front matter
                continue
            standing, folder = standing_of(home, file), file.path.rpartition("/")[0]
            if standing == "changed":
                raise Unsound(f"{file.path} was changed after event {record.seq}.\nRestore it from a backup.")
            if standing == "deleted" and (gone := file.path if home.path(folder).exists() else folder) not in deleted:
                deleted.add(gone)
                yield f"{gone} has been deleted."
    for key in app.log.state.keys.in_state("emitted"):
        if not (key.build and key.evidence and key.build.path.rpartition("/")[0] not in deleted):
            continue
        if not (build := home.path(key.build.path)).exists():
            yield f"{key.build.path} has been deleted."
        elif tree_sha256(build) != key.evidence.tree_sha256:
            raise Unsound(
                f"{key.build.path} was changed after it was measured.\nRestore it from a backup, or delete it."
            )


def _check_memories(app: App) -> Iterator[str]:
    for memory in app.log.state.memories.with_lessons():
        if memory.misplaced or holds(path := whereabouts(app, memory), memory.draft):
            continue
        if path.exists():
            raise Unsound(f"{path} was changed after it was emitted.\nTo see how: ghost-es verify")
        yield f"{path.name} has been deleted."
