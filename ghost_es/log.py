"""The hash-chained event log, and the only writer of its database."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Union

import apsw
import msgspec

from ghost_es import clock, machine
from ghost_es.errors import GhostError
from ghost_es.events import EVENT_TYPES, Event, KeyEvent, Record
from ghost_es.projections import TABLES, State

FORMAT_VERSION = 1
BUSY_TIMEOUT_MS = 30_000
GENESIS = bytes(32)

_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Union[EVENT_TYPES])  # noqa: UP007


class BrokenLog(GhostError):
    def __init__(self, seq: int, fault: str) -> None:
        super().__init__(f"Event {seq} {fault}. Keep a copy of events.db, then restore it from a backup.")


class Log:
    def __init__(self, path: Path | None = None) -> None:
        """Opens or creates the log at `path`; with none, an empty one in memory."""
        self.db = apsw.Connection(str(path or ":memory:"))
        self.db.set_busy_timeout(BUSY_TIMEOUT_MS)
        self.db.transaction_mode = "IMMEDIATE"  # a deferred read-then-write loses to another process
        self.state = State(self.db)
        if self.db.pragma("user_version") > FORMAT_VERSION:
            raise GhostError(f"{path} was written by a newer ghost-es, and was left untouched. Upgrade ghost-es.")
        self.db.pragma("synchronous", "FULL")
        tables = {name for (name,) in self.db.execute("SELECT name FROM sqlite_schema")}
        if not tables.issuperset(TABLES):
            self._use_wal()
            self.rebuild()

    def append(self, *events: Event) -> None:
        """Appends all of the events, or none."""
        with self.db:
            for event in events:
                if isinstance(event, KeyEvent):
                    machine.check(self.state.keys.before(event).state, type(event).__name__)
                self._insert(clock.now(), msgspec.json.encode(event))

    def _insert(self, at: int, data: bytes) -> None:
        event = _decoder.decode(data)  # constructors do not validate, and a bad row would break every replay
        last_seq, last_hash = self.head()
        seq = last_seq + 1
        row = (seq, at, data.decode(), _link(last_hash, seq, at, data))
        self.db.execute("INSERT INTO events (seq, at, data, hash) VALUES (?, ?, ?, ?)", row)
        self.state.apply(Record(seq, at, event))

    def head(self) -> tuple[int, bytes]:
        return self.db.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").get or (0, GENESIS)

    def hash_at(self, seq: int) -> bytes:
        return self.db.execute("SELECT hash FROM events WHERE seq = ?", (seq,)).get or GENESIS

    def about(self, id: str) -> Iterator[Record]:
        """Every event that names this key or rejection. Not checked against the chain."""
        rows = self.db.execute("SELECT seq, at, data FROM events WHERE instr(data, ?) ORDER BY seq", (f'"{id}"',))
        return (Record(seq, at, _decoder.decode(data)) for seq, at, data in rows)

    def records(self) -> Iterator[Record]:
        """Every event in order, each checked against the chain."""
        last_hash = GENESIS
        rows = self.db.execute("SELECT seq, at, CAST(data AS BLOB), hash FROM events ORDER BY seq")
        for expected_seq, (seq, at, data, stored_hash) in enumerate(rows, start=1):
            if seq != expected_seq:
                raise BrokenLog(expected_seq, "is missing")
            if _link(last_hash, seq, at, data) != stored_hash:
                raise BrokenLog(seq, "does not match its hash")
            try:
                yield Record(seq, at, _decoder.decode(data))
            except msgspec.DecodeError as error:
                raise BrokenLog(seq, f"cannot be read ({error})") from None
            last_hash = stored_hash

    def rebuild(self) -> None:
        """Folds the projections afresh."""
        with self.db:
            for table in TABLES:
                self.db.execute(f"DROP TABLE IF EXISTS {table}")
            self.db.execute(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
            self.db.pragma("user_version", FORMAT_VERSION)
            for record in self.records():
                self.state.apply(record)

    def copy(self) -> "Log":
        """A copy in memory, for trying things that must not be recorded."""
        copy = Log()
        with copy.db.backup("main", self.db, "main") as backup:
            backup.step()
        return copy

    @contextmanager
    def snapshot(self) -> Iterator[State]:
        """One consistent view, which neither waits for a writer nor holds one up."""
        self.db.execute("BEGIN DEFERRED")
        try:
            yield self.state
        finally:
            if self.db.in_transaction:
                self.db.execute("ROLLBACK")

    @contextmanager
    def transaction(self) -> Iterator[State]:
        """For reading, deciding and appending with no other writer in between."""
        with self.db:
            yield self.state

    def _use_wal(self) -> None:
        # Two first opens can race here, and SQLite does not apply the busy timeout to that.
        for _ in range(100):
            try:
                self.db.pragma("journal_mode", "WAL")
                return
            except apsw.BusyError:
                time.sleep(0.05)
        self.db.pragma("journal_mode", "WAL")


def _link(previous: bytes, seq: int, at: int, data: bytes) -> bytes:
    return hashlib.sha256(b"%b%d %d %b" % (previous, seq, at, data)).digest()
