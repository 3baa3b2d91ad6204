"""Reading the log back: as it stood at some time, or checked from end to end."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.json import encode

from ghost_es.audit.history import MADE_FILES, files_in_the_home
from ghost_es.core import events as e
from ghost_es.core.errors import GhostError
from ghost_es.core.marks import FILE_PATTERN
from ghost_es.projections import State
from ghost_es.projections.table import how_to_refold
from ghost_es.provenance.marking import front_matter
from ghost_es.provenance.placement import holds, whereabouts
from ghost_es.storage import clock, database
from ghost_es.storage.files import is_plain_file, tree_sha256
from ghost_es.storage.home import Home
from ghost_es.storage.log import BrokenLog, Log, not_collecting
from ghost_es.storage.workspace import Workspace

FileCondition = Literal["intact", "changed", "deleted"]


class Audit(NamedTuple):
    fault: str | None  # the first
    notes: list[str]  # what a person may do, such as deleting a ghost


class Unsound(GhostError):
    """Something disagrees with the log."""


def state_at(log: Log, at: int) -> State:
    past = Log()
    with log.snapshot():
        past.rebuild(islice(log.records(), _length_at(log, at)))
    return past.state


def _length_at(log: Log, at: int) -> int:
    """Order is by sequence, and a clock may have been ahead or behind: this is the cut that the most dates agree with.

    A date that has not come yet is certainly wrong, and has no say.
    """
    now, length, lead, best_lead = clock.now(), 0, 0, 0
    for seq, is_earlier, has_come in log.db.execute("SELECT seq, at <= ?, at <= ? FROM events ORDER BY seq", (at, now)):
        if is_earlier:
            lead += 1
            if lead >= best_lead:
                length, best_lead = seq, lead
        elif has_come:
            lead -= 1
    return length


def audit(workspace: Workspace) -> Audit:
    notes: list[str] = []
    files: list[tuple[int, e.File]] = []
    copied = workspace.home.sink_as_of(workspace.log.head()[0])
    sink = copied if copied.is_dir() else None
    # Listed first: a memory that is emitted meanwhile would be ahead of the snapshot.
    witnesses = sorted([*(sink or workspace.sink).glob(FILE_PATTERN), *workspace.home.retired.glob(FILE_PATTERN)])
    try:
        with workspace.log.snapshot():
            check_log(workspace.log, _noting_files(workspace.log.records(), files))
            check_pages(workspace.log)
            notes += _check_heads(workspace.log, witnesses)
            notes += _check_ghosts(workspace, files)
            notes += _check_memories(workspace, sink)
    except (BrokenLog, Unsound) as fault:
        return Audit(str(fault), notes)
    return Audit(None, notes)


@not_collecting()
def check_log(log: Log, records: Iterable[e.Record] | None = None) -> None:
    """The chain, every transition, and the projections against a fresh fold."""
    fresh = log.fold(records or log.records())
    assert fresh.dicts is not None
    for table in log.tables:
        implied = fresh.dicts[table]  # against the rows as they lie: in order of ID, each would be a page read
        stored = log.db.execute(f"SELECT id, CAST(value AS BLOB) FROM {table}")
        wrong = next((id for id, row in stored if id not in implied or row != encode(implied.pop(id))), None)
        if wrong is not None or implied:
            where = next(iter(implied)) if wrong is None else wrong
            raise Unsound(f'The table {table} differs from the events, at "{where}".\n{how_to_refold(table)}')


def condition_of(home: Home, file: e.File) -> FileCondition:
    if home.is_as_logged(file):
        return "intact"
    return "changed" if (path := home.path(file.path)).exists() or path.is_symlink() else "deleted"


def check_pages(log: Log) -> None:
    if (damage := log.db.execute("PRAGMA integrity_check(1)").get) != "ok":
        raise Unsound(f"events.db is damaged ({damage}).\n{database.WAY_BACK}")


def _noting_files(records: Iterable[e.Record], files: list[tuple[int, e.File]]) -> Iterator[e.Record]:
    for record in records:
        if type(record.event) in MADE_FILES:
            files += ((record.seq, file) for file in files_in_the_home(record.event))
        yield record


def _check_heads(log: Log, witnesses: list[Path]) -> Iterator[str]:
    """A chain cannot see that its tail was cut off or computed again. The memories can."""
    for path in filter(is_plain_file, witnesses):
        facts = front_matter(path.read_text(encoding="utf-8", errors="replace"))
        if not (head := re.fullmatch(r"(\d{1,18})-(\w+)", str(facts.get("chain_head")))):
            continue
        seq, is_logged = int(head[1]), log.state.memories.get(str(facts.get("run")))
        is_on_the_chain = log.hash_at(seq).hex() == head[2]
        if is_logged and is_logged.origin:
            continue
        if not is_logged and facts.get("chain_root") != log.stamp()["chain_root"]:
            yield f"{path.name} is not from this log. Another home may share the sink."
        elif not (is_logged and is_on_the_chain):
            what = "cut off" if seq > log.head()[0] or is_on_the_chain else "rewritten or cut off"
            raise Unsound(
                f"The log was {what}: it lacks the events that led to {path.name}, made after event {seq}.\n"
                "Restore a later backup of events.db. If there is none, move that memory to a folder of your own."
            )


def _check_ghosts(workspace: Workspace, files: list[tuple[int, e.File]]) -> Iterator[str]:
    """A person may delete a ghost, one of its logs or the whole of its build, but not edit them."""
    home, deleted = workspace.home, set[str]()
    for seq, file in files:
        if (folder := file.path.rpartition("/")[0].removesuffix("/calls")) in deleted:
            continue
        if not home.path(folder).exists():
            deleted.add(folder)
            yield f"{folder} has been deleted."
        elif (condition := condition_of(home, file)) == "changed":
            raise Unsound(f"{file.path} was changed after event {seq}.\nRestore it from a backup.")
        elif condition == "deleted":
            yield f"{file.path} has been deleted."
    keys = workspace.state.keys.all()
    trees = {key.build.path: key.evidence.tree_sha256 for key in keys if key.build and key.evidence}
    trees |= {f"bugs/{each.bug.id}": each.bug.tree_sha256 for each in workspace.state.bugs.all()}
    for path, logged in trees.items():
        if path.rpartition("/")[0] in deleted:
            continue
        if not home.path(path).exists():
            yield f"{path} has been deleted."
        elif tree_sha256(home.path(path)) != logged:
            raise Unsound(f"{path} was changed after it was measured.\nRestore it from a backup, or delete all of it.")


def _check_memories(workspace: Workspace, copied_sink: Path | None) -> Iterator[str]:
    for memory in workspace.state.memories.with_lessons():
        if memory.origin or memory.misplaced:
            continue
        path = whereabouts(workspace, memory)
        path = copied_sink / path.name if copied_sink and not memory.retired else path
        if not path.exists():
            yield f"{path.name} has been deleted."
        elif not holds(path, memory.draft):
            raise Unsound(f"{path} was changed after it was emitted.\nTo see how: ghost-es verify")
