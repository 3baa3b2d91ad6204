"""Everyday algorithms, each against a known answer: as the input grows, and on awkward inputs."""

import copy
import graphlib
import heapq
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect, heap_kb, words

CONTROL_SIZES = (5, 12, 40, 150)
Edges = list[tuple[int, int, int]]


class Job(NamedTuple):
    about: str
    cue: str
    task: str
    data: str
    make: Callable[[int], Any]
    answer: Callable[[Any], Any]
    answer_name: str
    awkward: tuple[Any, ...] = ()
    any_order: bool = False


def numbers(count: int, seed: int = 9) -> list[int]:
    return random.Random(seed).choices(range(2 * count), k=count)


def points(count: int) -> list[tuple[int, int]]:
    return list(zip(numbers(count), numbers(count, 8), strict=True))


def bookings(count: int) -> list[tuple[int, int]]:
    """Only some of the small sets overlap, so that a large one has to be searched to its end."""
    length = 4 if count in CONTROL_SIZES[::2] else 2
    return [(3 * n, 3 * n + length) for n in random.Random(9).sample(range(count), count)]


def roads(count: int) -> Edges:
    dice = random.Random(10)
    return [(max(n // 2 - dice.randrange(3), 0), n // 2 + 1, dice.randrange(1, 9)) for n in range(count)]


def cheapest(edges: Edges) -> float:
    cost: dict[int, float] = defaultdict(lambda: math.inf, {0: 0})
    for start, end, price in sorted(edges):  # each leads to a higher node
        cost[end] = min(cost[end], cost[start] + price)
    return cost[max(end for _, end, _ in edges)]


def has_cycle(edges: list[tuple[int, int]]) -> bool:
    graph: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()
    for first, then in edges:
        graph.add(then, first)
    try:
        graph.prepare()
    except graphlib.CycleError:
        return True
    return False


def dependencies(count: int) -> list[tuple[int, int]]:
    return [edge[:2] for edge in roads(count)] + ([(1, 0)] if count in CONTROL_SIZES[::2] else [])


def variance(values: list[float]) -> float:
    mean = math.fsum(values) / len(values)
    return math.fsum((value - mean) ** 2 for value in values) / len(values)


JOBS = {
    "top": Job(
        "finding the few largest of many values",
        r"top.(k|n|\d+|ten|\w+ (hundred|thousand))|(k|n|few|ten|\d+) (largest|highest|slowest)",
        "a list of int; returns the 3 largest, largest first",
        "numbers",
        numbers,
        lambda data: heapq.nlargest(3, data),
        "a heap of three",
        ([1, 2, 3, 4, 9], [9, 4, 3, 2, 1], [5, 5, 5, 5, 1], [-4, -1, -9, -2], [7, 8]),
    ),
    "sorting": Job(
        "putting a list in order with a sorting algorithm",
        r"(insertion|bubble|selection|merge|quick|radix|counting|heap) ?sort",
        "a list of int; returns a list of them in rising order, without calling sorted() or sort()",
        "numbers",
        numbers,
        sorted,
        "Python's own sort",
        ([], [2, 2, 1], [-1, 3, -7], list(range(2000)), list(range(2000, 0, -1))),
    ),
    "distinct": Job(
        "removing the duplicates from a list",
        r"(de-?)?duplicat\w+|dedup\w*|repeated|distinct",
        "a list of str; returns a list that has each of them once",
        "strings",
        lambda count: [f"u{n}" for n in numbers(count)],
        lambda data: list(dict.fromkeys(data)),
        "a hash table",
        any_order=True,
    ),
    "matching": Job(
        "matching the items of one list against another",
        r"nested.loops?|intersect\w*|reconcil\w+|join|(two|both) lists",
        "a pair of lists of distinct int; returns a list of those that are in both",
        "items in each list",
        lambda count: (list(set(numbers(count))), list(set(numbers(count, 8)))),
        lambda data: list(set(data[0]) & set(data[1])),
        "a hash set",
        any_order=True,
    ),
    "counting": Job(
        "counting how often each value occurs",
        r"frequenc\w+|occurrences?|histogram|tall(y|ies)",
        "a list of str; returns a dict of how often each occurs",
        "strings",
        lambda count: [f"u{n // 4}" for n in numbers(count)],
        lambda data: dict(Counter(data)),
        "one pass with a dict",
    ),
    "joining": Job(
        "building one long string from many pieces",
        r"concatenat\w+|string.?builder|(long|empty) string",
        "a list of str; returns them as one str, with nothing between",
        "short strings",
        words,
        "".join,
        "str.join",
    ),
    "variance": Job(
        "computing a variance or standard deviation in floating point",
        r"variance|standard deviation",
        "a list of float; returns their variance, dividing by their count",
        "readings",
        lambda count: [n / 4 for n in numbers(count)],
        variance,
        "two passes, the first for the mean",
        ([1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.3], [1e8, 1e8 + 1], [-1.0, 1.0], [1e-9, 3e-9], [5.0, 5.0]),
    ),
    "nearest": Job(
        "finding the nearest of many points",
        r"nearest|closest",
        "a list of (x, y) points; returns the straight-line distance from the first to the nearest other one",
        "points",
        points,
        lambda data: min(math.dist(data[0], other) for other in data[1:]),
        "measuring the distance to each",
    ),
    "overlaps": Job(
        "checking time ranges or bookings for overlaps",
        r"overlap\w*|intervals|double.book\w*",
        "a list of (start, end) pairs of int, in no order; returns whether any two overlap",
        "ranges",
        bookings,
        lambda data: any(b[0] < a[1] for a, b in pairwise(sorted(data))),
        "sorting, then one sweep",
    ),
    "routes": Job(
        "finding the shortest or cheapest path through a graph",
        r"(shortest|cheapest) (paths?|routes?)|dijkstra|bellman",
        "a list of one-way (from, to, cost) edges; returns the least cost from node 0 to the highest node",
        "edges",
        roads,
        cheapest,
        "relaxing each edge once, in the nodes' order",
        ([(0, 2, 2), (0, 1, 3), (1, 2, -2), (2, 3, 1)], [(0, 2, 9), (0, 1, 1), (1, 2, 1)], [(0, 1, 0), (1, 2, 0)]),
    ),
    "cycles": Job(
        "finding a cycle among dependencies",
        r"cycles?|circular|topological\w*",
        "a list of (before, after) pairs of int; returns whether they hold a cycle",
        "dependencies",
        dependencies,
        has_cycle,
        "graphlib",
        ([(0, 0)], [(0, 1), (2, 3), (3, 2)], [(0, 1), (0, 2), (1, 3), (2, 3)], list(pairwise(range(3000)))),
    ),
}


def workload(job: Job) -> Workload:
    def comparable(solve: Callable[[Any], Any], data: Any) -> object:
        try:
            result = solve(copy.deepcopy(data))
            return sorted(result) if job.any_order else float(f"{result:.3g}") if type(result) is float else result
        except Exception as error:
            return error

    def check(design: Design) -> None:
        for data in map(job.make, CONTROL_SIZES):
            expect(f"solve({data!r:.80})", comparable(design.solve, data), comparable(job.answer, data))

    def mistakes(design: Design) -> list[str]:
        tried = ((data, comparable(design.solve, data), comparable(job.answer, data)) for data in job.awkward)
        said = "given `{!r:.70}` it answered `{!r:.70}` instead of `{!r:.70}`"
        return [said.format(data, got, wanted) for data, got, wanted in tried if got != wanted]

    def measure(design: Design, size: int, claim: Claim) -> Readings:
        data = job.make(size)
        solve_ms = best_us(lambda _: design.solve(copy.copy(data)), [None]) / 1000
        peak_kb = heap_kb(lambda: design.solve(data), peak=True)
        return {"solve_ms": solve_ms, "peak_kb": peak_kb, "wrong_answers": len(mistakes(design))}

    wrong = Metric("wrong_answers", f"the number of wrong answers to {len(job.awkward)} awkward inputs", grows=False)
    return Workload(
        about=job.about,
        cue=job.cue,
        unless=r"reservoir|sampl(ed|ing)|(random|uniform) samples?|approximat\w+|estimat\w+|t.digest|sketch\w*",
        interface=f"def solve(data): data is {job.task}\nFor example, solve({job.make(5)!r}) returns "
        f"{job.answer(job.make(5))!r}",
        data=job.data,
        sizes=(10, 100, 1000, 10_000, 100_000),
        metrics={
            "speed": Metric("solve_ms", "running time", " ms"),
            "memory": Metric("peak_kb", "peak Python heap use", " kB"),
            **({"errors": wrong} if job.awkward else {}),
        },
        check=check,
        measure=measure,
        reference=SimpleNamespace(solve=job.answer),
        reference_name=job.answer_name,
        witness=lambda design: "".join(mistakes(design)[:1]),
    )


VARIANTS = {name: workload(job) for name, job in JOBS.items()}
