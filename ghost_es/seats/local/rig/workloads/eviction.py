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


def serve(design: Design, capacity: int, requests: list[str]) -> tuple[float, float]:
    cache, misses = design.Cache(capacity), []

    def request(name: str) -> None:
        if cache.get(name) is None:
            misses.append(name)
            cache.put(name, name)

    request_us = mean_us(request, requests)
    return 100 * len(misses) / len(requests), request_us


def measure(design: Design, size: int, claim: Claim) -> Readings:
    names, looped = keys(size * 10), keys(size * 6 // 5)
    zipf = [1 / rank for rank in range(1, len(names) + 1)]
    miss_percent, request_us = serve(design, size, random.Random(7).choices(names, zipf, k=REQUESTS))
    return {"miss_percent": miss_percent, "request_us": request_us, "loop_percent": serve(design, size, looped * 10)[0]}


WORKLOAD = Workload(
    about="which entry a full cache evicts",
    cue=r"evict\w*|lru|lfu|fifo|least.(recently|frequently)|cache (is full|fills)",
    interface=INTERFACE,
    data="cache entries",
    sizes=(10, 100, 1000),
    metrics={
        "misses": Metric("miss_percent", "the miss rate for ten times as many keys of skewed popularity", "%"),
        "speed": Metric("request_us", "serving a request", " us"),
    },
    asides=(("misses", Metric("loop_percent", "the miss rate in a loop over a fifth more keys than fit", "%")),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(Cache=Reference),
    reference_name="least-recently-used eviction",
    reference_cue=r"\blru\b|least.recently",
)
