import time
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, expect

INTERFACE = """\
def fetch_all(api, ids): returns a list of the item for each id, in order
api already exists, with api.get(id), which returns one item, and api.get_many(ids), which returns a list"""
ROUND_TRIP_S, ITEM_S = 0.002, 0.00002


class Api:
    def __init__(self) -> None:
        self.calls: list[int] = []

    def get(self, id: int) -> str:
        return self.get_many([id])[0]

    def get_many(self, ids: list[int]) -> list[str]:
        self.calls.append(len(ids))
        time.sleep(ROUND_TRIP_S + ITEM_S * len(ids))
        return [f"item-{id}" for id in ids]


def check(design: Design) -> None:
    expect("fetch_all()", design.fetch_all(Api(), [3, 1, 2]), ["item-3", "item-1", "item-2"])


def measure(design: Design, size: int, claim: Claim) -> Readings:
    started = time.perf_counter()
    design.fetch_all(api := Api(), list(range(size)))
    return {"fetch_ms": (time.perf_counter() - started) * 1000, "calls": len(api.calls)}


WORKLOAD = Workload(
    about="fetching many items with one call each, or in batches",
    cue=r"n\+1|round.trips?|(batch|bulk) (endpoint|request|call|quer)\w*|(request|call|query) (per|for each)",
    interface=INTERFACE,
    data="items",
    sizes=(5, 50, 500),
    metrics={"speed": Metric("fetch_ms", "fetching them all", " ms"), "load": Metric("calls", "the number of calls")},
    check=check,
    measure=measure,
    reference=SimpleNamespace(fetch_all=lambda api, ids: api.get_many(ids)),
    reference_name="one call for all the items",
    reference_cue=r"batch|bulk|join",
    assumes=f"a call takes {ROUND_TRIP_S * 1000:g} ms, and {ITEM_S * 1e6:g} us more for each item",
)
