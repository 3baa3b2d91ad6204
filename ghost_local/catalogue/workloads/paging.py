import sqlite3
import time
from collections.abc import Iterator
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, expect

INTERFACE = """\
def page(db, token): db is an open sqlite3 connection, with a table items(id); token is an int, 0 for the first page;
    returns a list of the next 50 ids, highest first, and the int to pass as token for the page after"""


def keyset(db: sqlite3.Connection, token: int) -> tuple[list[int], int]:
    rows = db.execute("SELECT id FROM items WHERE id < ? ORDER BY id DESC LIMIT 50", (token or 1 << 62,))
    ids = [id for (id,) in rows]
    return ids, min(ids, default=0)


def table(size: int) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT)")
    db.executemany("INSERT INTO items (name) VALUES (?)", [("item",)] * size)
    return db


def pages(design: Design, db: sqlite3.Connection, size: int) -> Iterator[tuple[list[int], float]]:
    token = 0
    for _ in range(size):
        started = time.perf_counter()
        ids, token = design.page(db, token)
        if ids:
            yield ids, (time.perf_counter() - started) * 1e6
        if not ids or not token:
            return


def check(design: Design) -> None:
    seen = [id for ids, _ in pages(design, table(120), 5) for id in ids]
    expect("the first id of each page", seen[::50], [120, 70, 20])
    expect("the number of ids on all pages", len(seen), 120)


def measure(design: Design, size: int, claim: Claim) -> Readings:
    took = [page_us for _, page_us in pages(design, table(size), size)]
    db, seen = table(size), []
    for ids, _ in pages(design, db, size):
        seen += ids
        db.execute("INSERT INTO items (name) VALUES ('new')")
    return {"last_us": min(took[-4:-1]), "first_us": min(took[:3]), "repeated": len(seen) - len(set(seen))}


WORKLOAD = Workload(
    about="returning a long list one page at a time",
    cue=r"pagina\w+|paging|offset|keyset|page numbers?",
    uses=("pagination with LIMIT and OFFSET, or with a cursor",),
    interface=INTERFACE,
    data="rows in SQLite",
    sizes=(1000, 10_000, 100_000),
    metrics={
        "speed": Metric("last_us", "fetching one of the last pages", " us"),
        "errors": Metric("repeated", "the number of rows seen twice, with a new row arriving after each page,"),
    },
    asides=(("speed", Metric("first_us", "fetching one of the first pages", " us")),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(page=keyset),
    reference_name="a cursor that holds the last ID",
    reference_cue=r"keyset|cursor",
)
