from types import SimpleNamespace
from typing import Any

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, best_us, heap_kb, keys

INTERFACE = """\
class Seen:
    __init__(self, capacity): capacity is how many items will be added
    add(self, item): item is a str
    has(self, item): whether it was added"""
STRANGERS = 10_000


class Reference(set[str]):
    def __init__(self, capacity: int) -> None:
        pass

    has = set.__contains__


def filled(design: Design, size: int) -> Any:
    seen = design.Seen(size)
    for item in keys(size):
        seen.add(item)
    return seen


def strangers_admitted(seen: Any) -> int:
    return sum(bool(seen.has(f"stranger-{number}")) for number in range(STRANGERS))


def check(design: Design) -> None:
    seen = filled(design, 200)
    if not all(map(seen.has, keys(200))):
        raise Wrong("has() gave False for an item that was added")
    if strangers_admitted(seen) > STRANGERS / 5:
        raise Wrong("has() gave True for too many items that were never added; use 10 bits or more for each item")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    seen = filled(design, size)
    return {
        "false_hits": strangers_admitted(seen),
        "has_us": best_us(seen.has, keys(size)[:: size // 50]),
        "heap_kb": heap_kb(lambda: filled(design, size)),
    }


WORKLOAD = Workload(
    about="remembering which items have been seen",
    cue=r"bloom|membership|(already|been) seen|seen (set|list|before)",
    interface=INTERFACE,
    data="items",
    sizes=(200, 2000, 20_000),
    metrics={
        "errors": Metric("false_hits", f"the number of {STRANGERS} new items taken for old ones"),
        "speed": Metric("has_us", "checking an item", " us"),
        "memory": Metric("heap_kb", "Python heap use", " kB"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Seen=Reference),
    reference_name="a Python set",
    reference_cue=r"\bset\b",
)
