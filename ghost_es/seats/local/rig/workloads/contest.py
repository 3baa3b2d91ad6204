"""Any job on a collection: the rejected design against the chosen one, which must agree, as the input grows."""

import copy
import importlib
import random
from collections.abc import Callable
from typing import Any

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, best_us, heap_kb, words

CONTROL_SIZES = (6, 40, 120)


def numbers(count: int) -> list[int]:
    return random.Random(9).choices(range(count), k=count)


def strings(count: int) -> list[str]:
    names = words(count)
    return [names[number] for number in numbers(count)]


def edges(count: int) -> list[tuple[int, int]]:
    dice = random.Random(10)
    return [(dice.randrange(node // 2 + 1), node // 2 + 1) for node in range(count)]


INPUTS: dict[str, tuple[str, Callable[[int], Any]]] = {
    "numbers": ("a list of int, with repeats", numbers),
    "strings": ("a list of short str, with repeats", strings),
    "text": ("one long str of words", lambda count: " ".join(strings(count))),
    "intervals": ("a list of (start, end) pairs of int", lambda count: [(3 * n, 3 * n + 4) for n in numbers(count)]),
    "edges": ("a list of (from, to) pairs of int: a graph with no cycle", edges),
}


def in_any_order(result: Any) -> object:
    if isinstance(result, dict):
        result = list(result.items())
    if isinstance(result, list | tuple | set | frozenset):
        return sorted(repr(list(item) if isinstance(item, tuple) else item) for item in result)
    return round(result, 6) if isinstance(result, float) else result


def workload(kind: str, description: str, make: Callable[[int], Any]) -> Workload:
    def check(design: Design) -> str:
        chosen = importlib.import_module("chosen")
        results = [design.solve(make(size)) for size in CONTROL_SIZES]
        if None in results or results[0] == results[1] == results[2]:
            raise Wrong("solve() must return a result that depends on its input")
        for size, result in zip(CONTROL_SIZES, results, strict=True):
            if in_any_order(result) != in_any_order(wanted := chosen.solve(make(size))):
                raise Wrong(f"solve({make(size)!r:.80}) gave {result!r:.80}, expected {wanted!r:.80}")
        return f"For example, solve({make(CONTROL_SIZES[0])!r}) returns {results[0]!r:.120}"

    def measure(design: Design, size: int, claim: Claim) -> Readings:
        data = make(size)
        solve_ms = best_us(lambda _: design.solve(copy.copy(data)), [None]) / 1000
        return {"solve_ms": solve_ms, "peak_kb": heap_kb(lambda: design.solve(data), peak=True)}

    return Workload(
        about=f"an algorithm over {description}",
        cue="",
        interface=f"def solve(data): data is {description}",
        data="words" if kind == "text" else kind,
        sizes=(100, 1000, 10_000, 100_000),
        metrics={
            "speed": Metric("solve_ms", "doing the job", " ms"),
            "memory": Metric("peak_kb", "peak Python heap use", " kB"),
        },
        check=check,
        measure=measure,
    )


VARIANTS = {kind: workload(kind, *made) for kind, made in INPUTS.items()}
