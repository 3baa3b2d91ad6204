import sqlite3
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, mean_us

INTERFACE = "def new_id(): returns the ID for a new record, as a str"


def check(design: Design) -> None:
    first = design.new_id()
    time.sleep(1.1)  # an ID may be the time in seconds
    if not isinstance(first, str) or first == design.new_id():
        raise Wrong("new_id() must return a different str each time")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    ids = [design.new_id() for _ in range(size)]
    path = Path(tempfile.mkdtemp(dir=Path.cwd()), "ids.db")
    with sqlite3.connect(path) as db:
        db.execute("CREATE TABLE records (id TEXT PRIMARY KEY) WITHOUT ROWID")
        insert_us = mean_us(lambda id: db.execute("INSERT OR IGNORE INTO records VALUES (?)", (id,)), ids)
    return {"collisions": size - len(set(ids)), "insert_us": insert_us, "index_kb": path.stat().st_size / 1000}


WORKLOAD = Workload(
    about="how unique IDs or keys are generated",
    cue=r"uuid\w*|ulid|(random|short|unique|timestamp|sequential) (\S+ ){0,3}(ids?|identifiers?|codes?|slugs?)|as ids?",
    interface=INTERFACE,
    data="IDs made in a tight loop",
    sizes=(3000, 30_000, 300_000),
    metrics={
        "errors": Metric("collisions", "the number of collisions"),
        "speed": Metric("insert_us", "inserting one into a SQLite index", " us"),
        "size": Metric("index_kb", "the size of that index", " kB"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(new_id=lambda: f"{time.time_ns() // 10**6:012x}{uuid4().hex[-20:]}"),
    reference_name="a timestamp followed by random digits",
    reference_cue=r"ulid|uuid ?v?7",
)
