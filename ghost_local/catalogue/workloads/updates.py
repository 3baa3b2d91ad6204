import random
import threading
import time
from collections import Counter, defaultdict
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, at_once, expect, keys

INTERFACE = """\
class Tally:
    __init__(self, db)
    add(self, key): adds 1 to the int that db holds under key; many threads call it at once
db already exists, with db.read(key), which gives 0 for a new key, and db.write(key, value)"""
ROUND_TRIP_S = 0.0002
UPDATES = 40


class Database:
    def __init__(self) -> None:
        self.values: Counter[str] = Counter()
        self.calls: list[str] = []

    def _travel(self, key: str) -> None:
        self.calls.append(key)
        time.sleep(ROUND_TRIP_S)

    def read(self, key: str) -> int:
        self._travel(key)
        return self.values[key]

    def write(self, key: str, value: int) -> None:
        self._travel(key)
        self.values[key] = value


class Reference:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def add(self, key: str) -> None:
        with self.locks[key]:
            self.db.write(key, self.db.read(key) + 1)


def check(design: Design) -> None:
    tally = design.Tally(db := Database())
    for key in "aba":
        tally.add(key)
    expect("adding a, b and a", dict(db.values), {"a": 2, "b": 1})


def contend(design: Design, threads: int, names: list[str]) -> tuple[Database, float]:
    tally, started = design.Tally(db := Database()), time.perf_counter()
    at_once(lambda seed: [tally.add(key) for key in random.Random(seed).choices(names, k=UPDATES)], range(threads))
    return db, (time.perf_counter() - started) * 1e6 / (threads * UPDATES)


def measure(design: Design, size: int, claim: Claim) -> Readings:
    (_, spread_us), (hot, hot_us) = contend(design, size, keys(200)), contend(design, size, keys(1))
    return {
        "spread_us": spread_us,
        "hot_us": hot_us,
        "lost_updates": size * UPDATES - hot.values.total(),
        "calls_each": len(hot.calls) / (size * UPDATES),
    }


LOST = Metric("lost_updates", "the number of updates lost on one shared key")
WORKLOAD = Workload(
    unless=r"optimistic\w*|compare.and.(swap|set)|cas|conditional (write|update)s?",
    about="how concurrent writers update shared values",
    cue=r"(un)?lock\w*|mutex\w*|read.modify.write|last.writ\w+.wins|shared counters?",
    uses=("one global mutex around shared state", "reading a record and writing it back, where the last write wins"),
    interface=INTERFACE,
    data="threads",
    sizes=(2, 4, 16),
    metrics={
        "speed": Metric("spread_us", "an update, with 200 keys in use,", " us"),
        "races": LOST,
        "loss": LOST,
        "load": Metric("calls_each", "the number of database calls for each update of one shared key"),
    },
    asides=(("speed", Metric("hot_us", "an update of one shared key", " us")),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(Tally=Reference),
    reference_name="a lock for each key",
    reference_cue=r"per.(key|row|record|account)|lock (for each|per)",
    assumes=f"each database call takes about {ROUND_TRIP_S * 1000:g} ms",
)
