"""Usage: python3 -m rig check WORKLOAD DESIGN, or python3 -m rig measure WORKLOAD CLAIM BASELINE"""

import contextlib
import importlib
import io
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import cast

from . import judge
from .bench import Claim, Design, Readings, Workload

CHECK_S = 10
BUDGET_S = 12  # for each design; sizes that would not fit are left out


class OutOfTime(BaseException):
    """Not an Exception, so that a design's own error handling cannot swallow it."""


@contextlib.contextmanager
def bounded(seconds: float) -> Iterator[None]:
    """In an empty folder, with the design's own printing kept out of the evidence."""

    def ring(*_: object) -> None:
        raise OutOfTime(f"it did not finish in {seconds:.0f} seconds")

    signal.signal(signal.SIGALRM, ring)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def checked(workload: Workload, name: str) -> Design:
    with bounded(CHECK_S):
        design = workload.reference if name == "reference" else importlib.import_module(name)
        workload.check(design)
    return design


def grow(workload: Workload, design: Design, claim: Claim, sizes: list[int]) -> dict[int, Readings]:
    readings: dict[int, Readings] = {}
    deadline = time.monotonic() + BUDGET_S
    with contextlib.suppress(OutOfTime):
        for size in sizes:
            with bounded(max(deadline - time.monotonic(), 0.01)):
                readings[size] = workload.measure(design, size, claim)
    return readings


def measure(workload: Workload, claim: Claim, baseline_name: str) -> None:
    rejected = grow(workload, checked(workload, "rejected"), claim, list(workload.sizes))
    baseline = grow(workload, checked(workload, baseline_name), claim, list(rejected))
    if not baseline:
        sys.exit("A design was too slow to measure even at the smallest size.")

    def pair(size: int, name: str) -> judge.Pair:
        return rejected[size][name], baseline[size][name]

    def show(size: int, name: str) -> None:
        ours, theirs = map(judge.rounded, pair(size, name))
        print(f"n={size} rejected_{name}={ours} baseline_{name}={theirs}")

    largest, claimed = max(baseline), workload.metrics[claim]
    others = [
        (about, metric)
        for about, metric in (*workload.asides, *workload.metrics.items())
        if metric != claimed and metric.name in rejected[largest]
        if about != "speed" or "write_speed" not in workload.metrics  # it would only repeat the two that it sums
    ]
    for size in baseline:
        show(size, claimed.name)
    for _, metric in others:
        show(largest, metric.name)
    print(f"# With {largest} {workload.data}:")
    for about, metric in ((claim, claimed), *others):
        print(f"# {judge.finding(about, metric, pair(largest, metric.name))}")
    print(f"verdict={judge.verdict(claim, [pair(size, claimed.name) for size in baseline])}")


def main(action: str, workload_name: str, *rest: str) -> None:
    workload = importlib.import_module(f"{__package__}.workloads.{workload_name}").WORKLOAD
    if action == "check":
        checked(workload, rest[0])
    else:
        measure(workload, cast(Claim, rest[0]), rest[1])


if __name__ == "__main__":
    main(*sys.argv[1:])
