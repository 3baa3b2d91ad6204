"""This keeps the cache and the design picks its victims, since a small model seldom gets a whole cache right."""

import random
from collections.abc import Callable
from operator import itemgetter
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Promise, Readings, Workload, Wrong

INTERFACE = """\
def victim(entries): the cache is full; entries is a list of dicts with the numbers "added_at", "used_at" and "hits";
    returns the one dict to evict"""
REQUESTS, FIELDS = 20_000, ("added_at", "used_at", "hits")
Entry = dict[str, int]
ALIKE = [{"key": key, **dict.fromkeys(FIELDS, key)} for key in range(20)]


def miss_percent(design: Design, capacity: int, requests: list[int]) -> float:
    """Of the requests for keys from 0 up. A scan's keys are negative, and never come again."""
    cache: dict[int, Entry] = {}
    misses = 0
    random.seed(8)  # the design's own
    for now, key in enumerate(requests):
        if key in cache:
            cache[key].update(used_at=now, hits=cache[key]["hits"] + 1)
            continue
        misses += key >= 0
        if len(cache) == capacity:
            if (victim := design.victim(list(cache.values()))) not in cache.values():
                raise Wrong("victim() must return one of the dicts in entries")
            del cache[victim["key"]]
        cache[key] = {"key": key, "added_at": now, "used_at": now, "hits": 0}
    return 100 * misses / sum(key >= 0 for key in requests)


def check(design: Design) -> None:
    miss_percent(design, 3, [0, 1, 0, 2, 3, 4, 0])


def measure(design: Design, size: int, claim: Claim) -> Readings:
    skewed = random.Random(7).choices(range(size * 10), [1 / (rank + 1) for rank in range(size * 10)], k=REQUESTS)
    scanned = [key for at, popular in enumerate(skewed[: REQUESTS // 2]) for key in (popular, -at - 1)]
    return {
        "miss_percent": miss_percent(design, size, skewed),
        "scan_percent": miss_percent(design, size, scanned),
        "loop_percent": miss_percent(design, size, [*range(size * 6 // 5)] * 10),
    }


def evicts(said: str, end: Callable[..., Entry], field: str) -> Promise:
    dice = random.Random(9)
    caches = [[{name: dice.randrange(10**6) for name in FIELDS} for _ in range(5)] for _ in range(10)]
    return Promise(
        said,
        f'it must evict the entry with the {end.__name__} "{field}"',
        lambda design: all(design.victim(list(cache)) == end(cache, key=itemgetter(field)) for cache in caches),
    )


SKEWED = Metric("miss_percent", "the miss rate for ten times as many keys of skewed popularity", "%")
SCANNED = Metric("scan_percent", "the miss rate for popular keys while a scan makes every other request", "%")
LOOPED = Metric("loop_percent", "the miss rate in a loop over a fifth more keys than fit", "%")
STEADY = Workload(
    about="which entry a full cache evicts",
    cue=r"evict\w*|lru|lfu|fifo|least.(recently|frequently)|cache (is full|fills)",
    uses=("putting a least-recently-used cache in front of a store that is larger than it",),
    interface=INTERFACE,
    data="cache entries",
    sizes=(10, 200),
    metrics={"misses": SKEWED},
    asides=(("misses", LOOPED),),
    promises=(
        evicts(r"(?<!segmented )\blru\b|least.recently", min, "used_at"),
        evicts(r"\bmru\b|most.recently", max, "used_at"),
        evicts(r"\blfu\b|least.frequently|fewest hits", min, "hits"),
        evicts(r"fifo|oldest|first.in", min, "added_at"),
        Promise(r"random", "it must pick at random", lambda d: len({d.victim(ALIKE)["key"] for _ in range(50)}) > 1),
    ),
    check=check,
    measure=measure,
    reference=SimpleNamespace(victim=lambda entries: min(entries, key=lambda entry: entry["used_at"])),
    reference_name="least-recently-used eviction",
    reference_cue=r"^lru\b|^least.recently",
)
SCANS = STEADY._replace(
    doing=r"scans?|crawl\w*|sweeps?|sequential\w*",
    metrics={"misses": SCANNED},
    asides=(("misses", SKEWED), ("misses", LOOPED)),
    reference=SimpleNamespace(victim=lambda entries: min(entries, key=lambda e: (e["hits"] > 0, e["used_at"]))),
    reference_name="evicting first what was never used again",
    reference_cue=r"segmented|slru|2q",
)
LOOPS = STEADY._replace(
    doing=r"loops?|looping|cycl(es?|ic)|same order",
    metrics={"misses": LOOPED},
    asides=(("misses", SKEWED),),
    reference=SimpleNamespace(victim=lambda entries: max(entries, key=lambda entry: entry["used_at"])),
    reference_name="most-recently-used eviction",
    reference_cue=r"^mru\b|^most.recently",
)
VARIANTS = {"loops": LOOPS, "scans": SCANS, "steady": STEADY}
