import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, at_once, expect, keys

INTERFACE = """\
class Cache:
    __init__(self, load, clock): keeps both functions, and an empty dict self.values;
        self.load(key) fetches a value; self.clock() gives the seconds
    get(self, key): returns the cached value if that may still be used; otherwise loads it, caches it and returns it"""
TOLD = "\n    changed(self, key): called after the true value of key has changed"
READS, SECONDS, CALLERS = 20_000, 3600, 16


class Reference:
    def __init__(self, load: Callable[[str], int], clock: Callable[[], float]) -> None:
        self.load, self.lock = load, threading.Lock()
        self.values: dict[str, int] = {}

    def get(self, key: str) -> int:
        with self.lock:
            if key not in self.values:
                self.values[key] = self.load(key)
            return self.values[key]

    def changed(self, key: str) -> None:
        self.values.pop(key, None)


def check(design: Design) -> None:
    loads: list[str] = []

    def load(key: str) -> str:
        loads.append(key)
        return key.upper()

    cache = design.Cache(load, lambda: 1000.0)
    expect("get() of a, b and a", [cache.get(key) for key in "aba"], ["A", "B", "A"])
    expect("the keys loaded by get() of a, b and a, which must keep values in a dict,", loads, ["a", "b"])


def loads_in_a_stampede(design: Design) -> int:
    loads: list[str] = []
    cache = design.Cache(lambda key: (loads.append(key), time.sleep(0.02), key)[-1], time.time)  # type: ignore[func-returns-value]
    at_once(cache.get, ["cold"] * CALLERS)
    return len(loads)


def measure(design: Design, size: int, claim: Claim) -> Readings:
    dice, names, now, loads, stale = random.Random(12), keys(size), 1000.0, 0, 0
    changes: Counter[str] = Counter()

    def load(key: str) -> int:
        nonlocal loads
        loads += 1
        return changes[key] + 1

    cache = design.Cache(load, lambda: now)
    for key in dice.choices(names, [1 / rank for rank in range(1, size + 1)], k=READS):
        now += SECONDS / READS
        if dice.random() < 0.01:
            changes[changed := dice.choice(names)] += 1
            getattr(cache, "changed", str)(changed)
        stale += cache.get(key) != changes[key] + 1
    return {
        "stale_percent": 100 * stale / READS,
        "miss_percent": 100 * loads / READS,
        "stampede_loads": loads_in_a_stampede(design),
    }


EXPIRING = Workload(
    about="when a cache loads or refreshes a value",
    cue=r"ttl|expir\w+|time.to.live|refresh\w*|memoi[sz]\w+|cache.aside|read.through|cache miss\w*|on a miss",
    interface=INTERFACE,
    data="keys",
    sizes=(10, 100, 1000),
    metrics={
        "stale": Metric("stale_percent", "the share of reads that were stale", "%"),
        "misses": Metric("miss_percent", "the share of reads that went to the source", "%"),
        "load": Metric("stampede_loads", f"the number of loads when {CALLERS} threads missed one key together"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Cache=Reference),
    reference_name="dropping a key when it changes, and loading under a lock",
    assumes=f"an hour has {READS} reads of skewed popularity, and one change for each 100 reads",
)


def keeping_for(design: Design) -> Design:
    """A plain cache around the design's lifetime(), since a small model seldom gets the whole of one right."""
    if design is EXPIRING.reference:
        return design

    class Cache:
        def __init__(self, load: Callable[[str], int], clock: Callable[[], float]) -> None:
            self.load, self.clock = load, clock
            self.entries: dict[str, tuple[int, float]] = {}

        def get(self, key: str) -> int:
            if key not in self.entries or self.entries[key][1] <= self.clock():
                self.entries[key] = self.load(key), self.clock() + design.lifetime()
            return self.entries[key][0]

    return SimpleNamespace(Cache=Cache)


LIFETIME = EXPIRING._replace(
    about="how long a cache keeps a value before it expires",
    doing=r"ttl|expir\w+|time.to.live|max.age",
    interface="def lifetime(): returns the number of seconds for which a cache keeps a value that it has just loaded",
    metrics={claim: metric for claim, metric in EXPIRING.metrics.items() if claim != "load"},
    check=lambda design: check(keeping_for(design)),
    measure=lambda design, size, claim: measure(keeping_for(design), size, claim),
)


def filling(design: Design) -> Design:
    """An empty cache around the design's get(), which is all that a stampede needs."""
    if design is EXPIRING.reference:
        return design
    return SimpleNamespace(Cache=lambda load, clock: SimpleNamespace(get=partial(design.get, {}, load)))


FILLING = EXPIRING._replace(
    about="what concurrent requests do when they all miss a cache",
    cue=rf"{EXPIRING.cue}|refill\w*|(every|each|a) miss",
    interface="def get(cache, load, key): cache is a dict of plain values, from which expired keys are already gone;\n"
    "    load(key) fetches a value; returns the value for key, and leaves it in cache",
    data="keys",
    sizes=(10,),
    metrics={"load": EXPIRING.metrics["load"]._replace(grows=False)},
    check=lambda design: check(filling(design)),
    measure=lambda design, size, claim: {"stampede_loads": loads_in_a_stampede(filling(design))},
    witness=lambda design: f"{CALLERS} threads that missed together made {loads_in_a_stampede(filling(design))} loads",
    reference_name="loading under a lock",
    reference_cue=r"single.?flight|lock|coalesc",
    assumes="a load takes 20 ms",
)
VARIANTS = {
    "filling": FILLING,
    "lifetime": LIFETIME,
    "told": EXPIRING._replace(cue=r"invalidat\w+|(flush|clear|purge)\w* (\w+ ){0,2}cache", interface=INTERFACE + TOLD),
    "expiring": EXPIRING._replace(metrics=LIFETIME.metrics),
}
