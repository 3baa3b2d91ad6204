import random
from collections import OrderedDict
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, expect, keys, mean_us

INTERFACE = """\
class Cache:
    __init__(self, capacity): it never holds more than capacity entries
    get(self, key): the value, or None; changes the order of eviction only if the design says so
    put(self, key, value): evicts when it is full"""
REQUESTS = 30_000


class Reference:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.entries: OrderedDict[str, str] = OrderedDict()

    def get(self, key: str) -> str | None:
        if key in self.entries:
            self.entries.move_to_end(key)
        return self.entries.get(key)

    def put(self, key: str, value: str) -> None:
        self.entries[key] = value
        if len(self.entries) > self.capacity:
            self.entries.popitem(last=False)


def check(design: Design) -> None:
    cache, names = design.Cache(5), keys(30)
    for name in names:
        cache.put(name, name)
        expect("get() twice, straight after put()", [cache.get(name), cache.get(name)], [name, name])
    if (held := sum(cache.get(name) is not None for name in names)) > 5:
        raise Wrong(f"a cache of capacity 5 held {held} entries")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    cache, names, misses = design.Cache(size), keys(size * 10), 0

    def request(name: str) -> None:
        nonlocal misses
        if cache.get(name) is None:
            misses += 1
            cache.put(name, name)

    zipf = [1 / rank for rank in range(1, len(names) + 1)]
    request_us = mean_us(request, random.Random(7).choices(names, zipf, k=REQUESTS))
    return {"miss_percent": 100 * misses / REQUESTS, "request_us": request_us}


WORKLOAD = Workload(
    about="which entry a full cache evicts",
    cue=r"evict\w*|lru|lfu|fifo|least.(recently|frequently)|cache (is full|fills)",
    interface=INTERFACE,
    data="cache entries, for ten times as many keys of skewed popularity",
    sizes=(10, 100, 1000),
    metrics={
        "misses": Metric("miss_percent", "the miss rate", "%"),
        "speed": Metric("request_us", "serving a request", " us"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Cache=Reference),
    reference_name="least-recently-used eviction",
    reference_cue=r"\blru\b|least.recently",
)
