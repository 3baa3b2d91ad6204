"""The hash-chained event log, and the only writer of its database."""

import gc
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path

import apsw
import msgspec

from ghost_es.core import formats, machine
from ghost_es.core.errors import LogUnusable
from ghost_es.core.events import Event, KeyEvent, Record
from ghost_es.projections import State
from ghost_es.projections.table import Storage
from ghost_es.storage import clock, database
from ghost_es.storage.home import Home

SCHEMA = Path(__file__).parents[1] / "schema.sql"
IMPATIENT_MS = 500
CANNOT_WRITE = (apsw.BusyError, apsw.ReadOnlyError, apsw.FullError, apsw.IOError)
GENESIS = bytes(32)
_ROWS = "SELECT seq, at, format, CAST(data AS BLOB), hash FROM events"


class BrokenLog(LogUnusable):
    def __init__(self, seq: int, fault: str) -> None:
        super().__init__(f"Event {seq} {fault}.\n{database.WAY_BACK}")


@contextmanager
def not_collecting() -> Iterator[None]:
    """While a whole fold is in memory, the garbage collector would search it again and again, and find nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Log:
    def __init__(self, path: Path | None = None) -> None:
        """Opens or creates the log at `path`; with none, an empty one in memory."""
        self.db = database.connect(path)
        self._path, self._inode = path, _inode_of(path)
        self.home = Home(path.parent) if path else None
        version = self.db.pragma("user_version")
        is_stale = version < formats.FORMAT_VERSION or self.db.pragma("application_id") != folding_version()
        is_an_old_archive = is_stale and self.db.readonly("main")
        if is_an_old_archive:  # it cannot be folded afresh where it lies
            self.db = database.copy_in_memory(self.db)
        self.state = State(storage := Storage(self.db))
        self.tables = storage.tables  # of the projections
        if version > formats.FORMAT_VERSION:
            raise LogUnusable(f"{path} was written by a newer ghost-es, and was left untouched.\nUpgrade ghost-es.")
        tables = {name for (name,) in self.db.execute("SELECT name FROM sqlite_schema")}
        if path and tables and "events" not in tables:
            raise database.LogIsGone(path)
        if is_stale or not tables.issuperset(self.tables):
            database.use_wal(self.db)
            self.rebuild()
        self.db.pragma("query_only", is_an_old_archive)

    def append(self, *events: Event) -> None:
        """Appends all of the events, or none."""
        if not events:
            return
        if self._inode != _inode_of(self._path):
            raise LogUnusable(f"{self._path} was replaced meanwhile, so this was not recorded.\nRun the command again.")
        with self.db:
            for event in events:
                if isinstance(event, KeyEvent):
                    key = self.state.keys.before(event)
                    machine.check(key.state, type(event).__name__, key.attempts_left)
                self._insert(clock.now(), formats.FORMAT_VERSION, msgspec.json.encode(event))

    def _insert(self, at: int, format: int, data: bytes) -> None:
        event = formats.read_event(data, format)  # constructors do not validate, and a bad row breaks every replay
        last_seq, last_hash = self.head()
        seq = last_seq + 1
        row = (seq, at, format, data.decode(), _link(last_hash, seq, at, format, data))
        self.db.execute("INSERT INTO events (seq, at, format, data, hash) VALUES (?, ?, ?, ?, ?)", row)
        self.state.apply(Record(seq, at, event))

    def make_room(self) -> None:
        if self.home:
            self.home.spare_space.unlink(missing_ok=True)

    def head(self) -> tuple[int, bytes]:
        return self.db.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").get or (0, GENESIS)

    def hash_at(self, seq: int) -> bytes:
        return self.db.execute("SELECT hash FROM events WHERE seq = ?", (seq,)).get or GENESIS

    def stamp(self) -> dict[str, str]:
        """What a memory carries, so that it can vouch for the log up to here."""
        seq, hash = self.head()
        return {"chain_root": self.hash_at(1).hex()[:16], "chain_head": f"{seq}-{hash.hex()}"}

    def about(self, id: str) -> Iterator[Record]:
        """Every event that names this key, run or rejection. Not checked against the chain."""
        rows = self.db.execute(f"{_ROWS} WHERE instr(data, ?) ORDER BY seq", (f'"{id}"',))
        return (Record(seq, at, formats.read_event(data, format)) for seq, at, format, data, _ in rows)

    def records(self) -> Iterator[Record]:
        """Every event in order, each checked against the chain."""
        last_hash, decode, current = GENESIS, formats.decoder(), formats.FORMAT_VERSION
        for expected_seq, (seq, at, format, data, hash) in enumerate(self.db.execute(f"{_ROWS} ORDER BY seq"), start=1):
            if seq != expected_seq:
                raise BrokenLog(expected_seq, "is missing")
            try:
                if _link(last_hash, seq, at, format, data) != hash:
                    raise BrokenLog(seq, "does not match its hash")
                event = decode(data) if format == current else formats.read_event(data, format)
            except (msgspec.DecodeError, TypeError, UnicodeError) as error:
                raise BrokenLog(seq, f"cannot be read ({error})") from None
            yield Record(seq, at, event)
            last_hash = hash

    @not_collecting()
    def fold(self, records: Iterable[Record]) -> Storage:
        """What the records imply, in dicts. Each is put to the machine's table on the way."""
        storage = Storage(self.db, in_dicts=True)
        apply = State(storage).apply
        try:
            for record in records:
                apply(record)
        except (machine.Refused, KeyError):
            name = type(record.event).__name__
            raise BrokenLog(record.seq, f"({name}) cannot follow from the events before it") from None
        return storage

    @not_collecting()
    def rebuild(self, records: Iterable[Record] | None = None) -> None:
        """Folds the projections afresh, from this log's records unless others are given."""
        with self.db:
            for table in self.tables:
                self.db.execute(f"DROP TABLE IF EXISTS {table}")
            self.db.execute(SCHEMA.read_text(encoding="utf-8"))
            self.db.pragma("user_version", formats.FORMAT_VERSION)
            self.db.pragma("application_id", folding_version())
            folded = self.fold(self.records() if records is None else records)
            for table in self.tables:
                self.db.executemany(f"INSERT INTO {table} VALUES (?, CAST(? AS TEXT))", folded.encoded(table))

    def copy(self, path: Path | None = None) -> "Log":
        """As it stands at one moment, whoever is writing. With no path, in memory."""
        copy = Log(path)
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
    def impatiently(self) -> Iterator[None]:
        """For an answer that matters more than the record of it."""
        self.db.set_busy_timeout(IMPATIENT_MS)
        try:
            yield
        finally:
            self.db.set_busy_timeout(database.BUSY_TIMEOUT_MS)

    @contextmanager
    def transaction(self) -> Iterator[State]:
        """For reading, deciding and appending with no other writer in between."""
        with self.db:
            yield self.state


@cache
def folding_version() -> int:
    """A checksum of the code that folds the log, so that any change to it folds the projections afresh."""
    package = SCHEMA.parent
    files = [SCHEMA, package / "core/events.py", package / "core/machine.py", *sorted(package.glob("projections/*.py"))]
    return zlib.crc32(b"".join(file.read_bytes() for file in files)) >> 1


def _inode_of(path: Path | None) -> int | None:
    try:
        return path.stat().st_ino if path else None
    except FileNotFoundError:
        return None


def _link(previous: bytes, seq: int, at: int, format: int, data: bytes) -> bytes:
    return sha256(b"%b%d %d %d %b" % (previous, seq, at, format, data)).digest()
