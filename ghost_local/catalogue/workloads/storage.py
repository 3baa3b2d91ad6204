import contextlib
import mmap
import multiprocessing
import random
import shutil
import sqlite3
import tempfile
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ..bench import (
    FAILURES,
    Claim,
    Design,
    Metric,
    Promise,
    Readings,
    Workload,
    best_us,
    expect,
    mean_us,
    records,
    sample,
)

INTERFACE = """\
class Store:
    __init__(self, folder): folder is an existing directory, which may hold what an earlier Store saved
    put(self, key, value): key is a str such as "k3f", value is a one-line str
    get(self, key): the str, or None
    close(self): leaves the saved data in place"""
HINTS = (
    (
        r"sql\w*|database|(?<!hash )table",
        "Start __init__ with self.db = sqlite3.connect(os.path.join(folder, 'store.db')), then CREATE TABLE IF NOT "
        "EXISTS store (key TEXT PRIMARY KEY, value). Store value unconverted. Commit in close(), if not before.",
    ),
    (
        r"re-?writ\w+|whole|entire|in.memory|dict\w*|replay\w*",
        "All keys share one file. __init__ itself loads what was saved, if os.path.exists finds that file.",
    ),
    (r"f?sync\w*", "To sync a text file f, call f.flush() and os.fsync(f.fileno()) before it is closed."),
    (r"renam\w+", "To save, write to path + '.tmp', and then call os.replace(path + '.tmp', path)."),
)
IN_MEMORY = r"(?<!\bno )(?<!\bnot )(?<!nothing )\bin.memory(?! (\w+ )?index)"
KILLS = 10
Record = tuple[str, str]
processes = multiprocessing.get_context("fork")


class Reference:
    def __init__(self, folder: str) -> None:
        self.db = sqlite3.connect(Path(folder, "store.db"), isolation_level=None, timeout=30)
        self.db.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL;"
            "CREATE TABLE IF NOT EXISTS store (key TEXT PRIMARY KEY, value TEXT)"
        )

    def put(self, key: str, value: str) -> None:
        self.db.execute("REPLACE INTO store VALUES (?, ?)", (key, value))

    def get(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM store WHERE key = ?", (key,)).fetchone()
        return row and row[0]

    def close(self) -> None:
        self.db.close()


class FileEach:
    """Not with pathlib, which would take longer than the read that is being timed."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def put(self, key: str, value: str) -> None:
        with open(f"{self.folder}/{key}", "wb") as file:  # noqa: PTH123
            file.write(value.encode())

    def get(self, key: str) -> str | None:
        with contextlib.suppress(FileNotFoundError), open(f"{self.folder}/{key}", "rb") as file:  # noqa: PTH123
            return file.read().decode()
        return None

    def close(self) -> None:
        pass


def pairs(count: int) -> list[Record]:
    """The values are text, since a small model forgets to serialise anything else."""
    return [(row["id"], " ".join(f"{name}={value}" for name, value in row.items())) for row in records(count)]


def filled(design: Design, rows: list[Record]) -> tuple[str, float]:
    folder = tempfile.mkdtemp(dir=Path.cwd())
    store = design.Store(folder)
    write_us = mean_us(lambda row: store.put(*row), rows)
    store.close()
    return folder, write_us


def check(design: Design) -> None:
    rows = pairs(5)
    store = design.Store(filled(design, rows)[0])
    for row in rows:
        expect("get() after close() and a new Store(folder)", store.get(row[0]), row[1])
    expect("get() of an unknown key", store.get("unknown"), None)
    store.put("late", "text")
    expect("get() straight after put()", store.get("late"), "text")


def reads_from_memory(design: Design) -> bool:
    rows = pairs(5)
    folder = filled(design, rows)[0]
    store = design.Store(folder)
    shutil.rmtree(folder)
    with contextlib.suppress(OSError):
        return bool(store.get(rows[0][0]) == rows[0][1])
    return False


def measure(design: Design, size: int, claim: Claim, padded_to: int = 0) -> Readings:
    rows = [(key, value.ljust(padded_to, "x")) for key, value in pairs(size)]
    folder, write_us = filled(design, rows)
    disk_kb = sum(path.stat().st_blocks for path in Path(folder).rglob("*")) * 512 / 1000
    start_ms = mean_us(lambda _: design.Store(folder).get(rows[-1][0]), [None]) / 1000
    store = design.Store(folder)
    read_us = best_us(lambda row: store.get(row[0]), sample(rows))
    readings = {"write_us": write_us, "read_us": read_us, "write_read_us": write_us + read_us, "disk_kb": disk_kb}
    readings["start_ms"] = start_ms
    if claim == "loss":
        readings["kills_losing_data"] = sum(loses_data_when_killed(design, rows, seed) for seed in range(KILLS))
    if claim == "races":
        readings["records_lost"] = lost_between_two_writers(design, rows)
    return readings


def write_all(design: Design, folder: str, rows: list[Record], acknowledged: Any) -> None:
    with contextlib.suppress(Exception):  # a write that fails loudly was never acknowledged, so it is not lost
        store = design.Store(folder)
        for row in rows:
            store.put(*row)
            acknowledged[:] = (int.from_bytes(acknowledged[:]) + 1).to_bytes(8)
        store.close()


def start_writer(design: Design, folder: str, rows: list[Record]) -> tuple[Any, Any]:
    acknowledged = mmap.mmap(-1, 8)
    writer = processes.Process(target=write_all, args=(design, folder, rows, acknowledged), daemon=True)
    writer.start()
    return writer, lambda: int.from_bytes(acknowledged[:])


def missing(design: Design, folder: str, rows: list[Record]) -> int:
    try:
        store = design.Store(folder)
        return sum(store.get(row[0]) != row[1] for row in rows)
    except Exception:  # a store that cannot be opened has lost everything
        return len(rows)


def loses_data_when_killed(design: Design, rows: list[Record], seed: int) -> bool:
    folder, dice = tempfile.mkdtemp(dir=Path.cwd()), random.Random(seed)
    writer, written = start_writer(design, folder, rows * 1000)  # it rewrites them until it is killed
    enough = dice.randrange(len(rows) // 2, len(rows))
    while written() < enough and writer.is_alive():
        time.sleep(0.001)
    time.sleep(dice.uniform(0, 0.005))
    writer.kill()
    writer.join()
    return missing(design, folder, rows[: written()]) > 0


def lost_between_two_writers(design: Design, rows: list[Record]) -> int:
    folder, halves = filled(design, rows[:1])[0], (rows[::2], rows[1::2])
    writers = [start_writer(design, folder, half) for half in halves]
    for writer, _ in writers:
        writer.join()
    return sum(missing(design, folder, half[: written()]) for half, (_, written) in zip(halves, writers, strict=True))


RECORDS = Workload(
    about="saving records in files, a log or a database, and reading them back by key",
    cue=r"files?|sqlite|database|disk|fsync\w*|journal|append\w*|persist\w*|table|director(y|ies)|write.(ahead|behind)"
    r"|flush\w*|replay\w*|blobs?",
    unless=r"revisions?|diffs",
    uses=(
        "rewriting one whole file of all the data on each change",
        "replaying an append-only log at startup",
        "keeping a file for each record",
    ),
    interface=INTERFACE,
    hints=HINTS,
    promises=(Promise(IN_MEMORY, "get() must answer from a dict in memory", reads_from_memory),),
    data="small records",
    sizes=(50, 200, 2000, 20_000),
    metrics={
        "write_speed": Metric("write_us", "writing a record", " us"),
        "read_speed": Metric("read_us", "reading a record by key", " us"),
        "start_speed": Metric("start_ms", "opening the store and reading the last record", " ms"),
        "speed": Metric("write_read_us", "writing and reading a record", " us"),
        "size": Metric("disk_kb", "disk use", " kB"),
        "loss": Metric("kills_losing_data", f"the number of sudden kills, out of {KILLS}, that lost saved records"),
        "races": Metric("records_lost", "the number lost when two processes wrote at once"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Store=Reference),
    reference_name="SQLite in WAL mode, with a commit for each write",
    reference_cue=r"sqlite",
)
BLOBS = RECORDS._replace(
    about="keeping images or other blobs in SQLite instead of files",
    doing=r"blobs?",
    uses=(),
    data="values of 10 kB",
    sizes=(200, 2000),
    # Plain files are themselves torn by a kill, so they are no control for it.
    metrics={claim: metric for claim, metric in RECORDS.metrics.items() if claim not in FAILURES},
    measure=partial(measure, padded_to=10_000),
    reference=SimpleNamespace(Store=FileEach),
    reference_name="a plain file for each value",
    reference_cue=r"files|folder|director|file.?system|disk",
)
VARIANTS = {"blobs": BLOBS, "records": RECORDS}
