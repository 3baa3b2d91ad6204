from types import SimpleNamespace
from typing import Any

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect, heap_kb, keys, mean_us, sample

INTERFACE = """\
class Index:
    __init__(self)
    add(self, key, value): both are str
    get(self, key): the value, or None"""


class Reference(dict[str, str]):
    add = dict.__setitem__


def filled(design: Design, names: list[str]) -> tuple[Any, float]:
    index = design.Index()
    return index, mean_us(lambda name: index.add(name, name[::-1]), names)


def check(design: Design) -> None:
    index, _ = filled(design, names := keys(20))
    for name in names:
        expect(f"get({name!r})", index.get(name), name[::-1])
    expect("get() of an unknown key", index.get("unknown"), None)


def measure(design: Design, size: int, claim: Claim) -> Readings:
    index, add_us = filled(design, names := keys(size))
    get_us = best_us(index.get, sample(names))
    memory = heap_kb(lambda: filled(design, names))
    return {"add_us": add_us, "get_us": get_us, "add_get_us": add_us + get_us, "heap_kb": memory}


WORKLOAD = Workload(
    about="finding an item by its key in an in-memory data structure",
    cue=r"look.?ups?|look(s|ing)? up|linear (scan|search)|binary search|bisect|dict\w*|hash ?(map|table)|trie|index"
    r"|sorted (array|list)",
    uses=("keeping a sorted array, with binary search and insertion in place",),
    interface=INTERFACE,
    data="keys",
    sizes=(100, 1000, 10_000, 50_000),
    metrics={
        "write_speed": Metric("add_us", "adding a key", " us"),
        "read_speed": Metric("get_us", "looking up a key", " us"),
        "speed": Metric("add_get_us", "adding and looking up a key", " us"),
        "memory": Metric("heap_kb", "Python heap use", " kB"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Index=Reference),
    reference_name="a Python dict",
    reference_cue=r"\bdict|hash ?(map|table)",
)
