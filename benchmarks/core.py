"""The core against bare apsw with msgspec (the floor) and against eventsourcing, side by side, in CPU time.

usage: core.py [EVENTS]     100,000 by default; replay is also timed at ten times that
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count, islice
from pathlib import Path

import apsw
import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from homes import empty_home

from ghost_es.audit.replay import check_log
from ghost_es.core import events as e
from ghost_es.core.formats import decoder
from ghost_es.core.idea import Idea
from ghost_es.storage.log import Log

APPENDS, ROUNDS = 2000, 7
GHOST_ES = [sys.executable, "-m", "ghost_es"]


def history() -> Iterator[e.Event]:
    """Whole paid runs, one after another, each of a new idea."""
    for number in count():
        key, run = f"{number * 2654435761 % 16**12:012x}", f"20260101-{number:08x}"
        step, cost = {"key": key, "run": run}, {"run": run, "stage": "build", "model": "a-model", "micros": 1200}
        files = {
            name: e.File(f"ghosts/{run}/{name}", "0" * 64) for name in ("spec", "raw", "said", "evidence", "memory")
        }
        words = {field: f"The {field} of rejected design number {number}." for field in ("title", "chosen", "problem")}
        place = {"source": "docs/adr.md", "line": number, "approach": "B", "date": "2026-01-01", "verdict": "kill"}
        yield e.IdeaSeen(
            key=key, idea=Idea(key=key, sketch="A sketch. " * 20, reasons=("Too slow.",), **words, **place)
        )
        yield e.RunStarted(**step, cap_micros=2_000_000)
        plan = e.Plan(text="A line of the plan. " * 15, seat="claude", expander="local")
        yield e.SpecExpanded(**step, spec=files["spec"], plan=plan)
        yield e.BuildStarted(**step, seat="claude", sandbox="bubblewrap")
        for call in range(4):
            yield e.CostReserved(reservation=f"{run}-{call}", **cost)
            yield e.CostCharged(reservation=f"{run}-{call}", **cost)
        build = e.Build(path=f"ghosts/{run}/build", seat="claude", files=3, lines=120, transcript=files["said"])
        yield e.BuildFinished(**step, build=build, raw_log=files["raw"])
        found = {"verdict": "confirmed", "level": "measured"}
        evidence = e.Evidence(file=files["evidence"], tree_sha256="0" * 64, platform="Linux", **found)
        yield e.EvidenceMeasured(**step, evidence=evidence)
        draft = e.Draft(file=files["memory"], body_sha256="0" * 64, makers="0" * 16, distiller="local")
        yield e.MemoryDistilled(**step, title=words["title"], draft=draft)
        yield e.MemoryEmitted(**step, memory=files["memory"], **found)


class Floor:
    def __init__(self, path: Path) -> None:
        self.db = apsw.Connection(str(path))
        self.db.pragma("journal_mode", "WAL")
        self.db.pragma("synchronous", "FULL")
        self.db.execute("CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, data BLOB)")

    def append(self, *events: e.Event) -> None:
        with self.db:
            self.db.executemany("INSERT INTO events (data) VALUES (?)", [(msgspec.json.encode(x),) for x in events])

    def replay(self) -> None:
        decode = decoder()
        for (data,) in self.db.execute("SELECT data FROM events ORDER BY seq"):
            decode(data)


class Ledger(Aggregate):
    @event("Happened")
    def note(self, fields: dict[str, object]) -> None:
        self.last = fields


class Rival:
    """One aggregate that is given the same events, with no chain, machine or projections."""

    def __init__(self, path: Path) -> None:
        self.app = Application(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})
        self.ledger = Ledger()

    def append(self, *events: e.Event) -> None:
        for each in events:
            self.ledger.note(msgspec.to_builtins(each))
        self.app.save(self.ledger)

    def replay(self) -> None:
        self.app.repository.get(self.ledger.id)


class Ours(Log):
    def replay(self) -> None:
        check_log(self)


STORES = {"the floor": Floor, "eventsourcing": Rival, "ghost-es": Ours}


def cpu_s(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return time.process_time() - started


def child(*argv: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes, measured from a small parent: a child's peak starts at its parent's size."""
    script = (
        "import os, subprocess, sys; child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "_, status, used = os.wait4(child.pid, 0);"
        "print([os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss / 1000])"
    )
    code, seconds, megabytes = json.loads(run([sys.executable, "-S", "-c", script, *map(str, argv)]))
    assert code == 0, (argv, code)
    return seconds, megabytes


def run(argv: list[str]) -> str:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.run(argv, env=env, capture_output=True, text=True, check=True).stdout


def fill(store: Floor | Rival | Log, length: int) -> None:
    events = islice(history(), length)
    while batch := list(islice(events, 4000)):
        store.append(*batch)


def compare(work: str, length: int, timed: dict[str, list[float]]) -> None:
    rates = {name: length / statistics.median(seconds) for name, seconds in timed.items()}
    print(f"{work}, events a second:", ", ".join(f"{name} {rate:,.0f}" for name, rate in rates.items()))
    print("   ", ", ".join(f"{rates['ghost-es'] / rates[name]:.2f} times {name}" for name in list(rates)[:2]))


def appends(folder: Path) -> None:
    events, timed = list(islice(history(), APPENDS)), {name: [] for name in STORES}
    for number in range(ROUNDS):
        for name, kind in STORES.items():
            store = kind(folder / f"{name}-{number}.db")
            timed[name].append(cpu_s(lambda store=store: [store.append(each) for each in events]))
    compare("Durable appends", APPENDS, timed)


def replays(folder: Path, length: int) -> None:
    homes = {size: empty_home(folder / f"home-{size}") for size in (length, 10 * length)}
    stores = {name: kind(folder / f"{name}.db") for name, kind in STORES.items() if kind is not Ours}
    for store in stores.values():
        fill(store, length)
    for size, workspace in homes.items():
        fill(workspace.log, size)
    stores["ghost-es"], timed = Ours(homes[length].home.events), {name: [] for name in STORES}
    for _ in range(ROUNDS):
        for name, store in stores.items():
            timed[name].append(cpu_s(store.replay))
    compare(f"Replay of {length:,}, ours verified", length, timed)
    longer = Ours(homes[10 * length].home.events)
    factor = statistics.median(cpu_s(longer.replay) / cpu_s(stores["ghost-es"].replay) for _ in range(3))
    print(f"    ten times the events take {factor:.1f} times as long")
    seconds, megabytes = child(*GHOST_ES, "--home", homes[length].home.root, "replay", "--verify")
    lead = statistics.median(timed["eventsourcing"]) / seconds
    print(f"    all of `replay --verify`, its ghosts deleted: {lead:.2f} times eventsourcing, in {megabytes:.0f} MB")


def scripted_home(folder: Path) -> Path:
    """Its seat and models answer at once, so a run there is all pipeline."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from workshop import Workshop

    shop = Workshop(folder / "scripted/home", None)
    for number in range(ROUNDS):
        shop.idea(f"idea-{number}")
    at_home = [*GHOST_ES, "--home", str(shop.home)]
    run([*at_home, "score", json.loads(run([*at_home, "run", "--json"]))["run"], "4"])
    run([*at_home, "timer", "enable"])
    return shop.home


def commands(folder: Path, length: int) -> None:
    home = scripted_home(folder)
    runs = [child(*GHOST_ES, "--home", home, "run")[0] for _ in range(ROUNDS)]
    print(f"A run with a seat and models that answer at once: {statistics.median(runs):.2f} s")
    for more in (0, length):
        with closing((log := Log(home / "events.db")).db):  # left open, it would spare each command its own WAL
            fill(log, more)
            events = log.head()[0]
            for _, path, _ in log.state.memories.places():  # or each tick would look for them
                (home / path).parent.mkdir(parents=True, exist_ok=True)
                (home / path).touch()
        argvs = {"python": [sys.executable, "-c", "import apsw, msgspec"]}
        argvs |= {name: [*GHOST_ES, "--home", home, *name.split()] for name in ("tick", "status --line")}
        rounds = [{name: child(*argv)[0] for name, argv in argvs.items()} for _ in range(3 * ROUNDS)]
        ms = {name: 1000 * statistics.median(each[name] for each in rounds) for name in argvs}
        shown = (f"{name} {took:.0f} ms ({took / ms['python']:.2f} times)" for name, took in ms.items())
        print(f"At {events:,} events:", ", ".join(shown))


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with tempfile.TemporaryDirectory() as scratch:
        appends(Path(scratch))
        replays(Path(scratch), size)
        commands(Path(scratch), size)
