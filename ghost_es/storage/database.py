"""Opening the log's database without making a damaged one worse, and what to say when it cannot be used."""

import os
import time
from pathlib import Path

import apsw

from ghost_es.core.errors import LogUnusable

BUSY_TIMEOUT_MS = 30_000
WAY_BACK = (
    "Nothing was changed. Move events.db, and any events.db-wal and events.db-shm, out of the home and keep them;\n"
    "copy in the events.db of your latest backup; then run: ghost-es replay --verify"
)


def connect(path: Path | None) -> apsw.Connection:
    """With no path, an empty database in memory."""
    if path and _is_sealed(path):
        flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
        db = apsw.Connection(f"{path.absolute().as_uri()}?immutable=1", flags=flags)
    else:
        db = apsw.Connection(str(path or ":memory:"))
    db.set_busy_timeout(BUSY_TIMEOUT_MS)
    db.transaction_mode = "IMMEDIATE"  # a deferred read-then-write loses to another process
    db.pragma("synchronous", "FULL")
    return db


def copy_in_memory(db: apsw.Connection) -> apsw.Connection:
    copy = connect(None)
    with copy.backup("main", db, "main") as backup:
        backup.step()
    return copy


def _is_sealed(path: Path) -> bool:
    """Read-only, and with no writer at work. SQLite would leave read-only helper files beside it, or fail to."""
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return not writable and path.exists() and not Path(f"{path}-wal").exists()


def use_wal(db: apsw.Connection) -> None:
    # Two first opens can race here, and SQLite does not apply the busy timeout to that.
    for _ in range(100):
        try:
            db.pragma("journal_mode", "WAL")
            return
        except apsw.BusyError:
            time.sleep(0.05)
    db.pragma("journal_mode", "WAL")


class LogIsGone(LogUnusable):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is missing or empty, but this home has been used. A new log would forget what was spent.\n"
            f"{WAY_BACK}\nTo start afresh instead, move ghosts/ and the memories away too."
        )


def describe_database_error(error: apsw.Error) -> str:
    match error:
        case apsw.FullError() | apsw.IOError():
            fix = "The disk is probably full. Free some space, then run this again. Nothing was lost."
        case apsw.BusyError():
            fix = "Another program has locked events.db. Close it, then run this again."
        case apsw.ReadOnlyError() | apsw.CantOpenError():
            fix = "Make the home, events.db and any events.db-wal and events.db-shm writable, then run this again."
        case _:
            fix = f"events.db is damaged. {WAY_BACK}"
    return f"The event log cannot be used: {error}.\n{fix}"
