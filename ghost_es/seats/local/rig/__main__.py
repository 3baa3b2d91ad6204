"""Usage: python3 -m rig check WORKLOAD DESIGN, or python3 -m rig measure WORKLOAD CLAIM [growth] BASELINE"""

import contextlib
import importlib
import io
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from . import judge
from .bench import FAILURES, Claim, Design, Metric, Readings, Workload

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


def measure(workload: Workload, claim: Claim, baseline_module: str, *, about_growth: bool) -> None:
    ours = grow(workload, checked(workload, "rejected"), claim, list(workload.sizes))
    theirs = grow(workload, checked(workload, baseline_module), claim, list(ours))
    if not theirs:
        sys.exit("A design was too slow to measure even at the smallest size.")

    def readings(metric: Metric) -> dict[int, judge.Pair]:
        return {size: (ours[size][metric.name], theirs[size][metric.name]) for size in theirs}

    def show(metric: Metric, size: int) -> None:
        rejected, baseline = map(judge.rounded, readings(metric)[size])
        print(f"n={size} rejected_{metric.name}={rejected} baseline_{metric.name}={baseline}")

    def compare(about: Claim, metric: Metric, size: int) -> str:
        return f"with {size} {workload.data}, {judge.comparison(about, metric, readings(metric)[size])}"

    claimed, largest = workload.metrics[claim], max(theirs)
    others = [
        (about, metric)
        for about, metric in (*workload.asides, *workload.metrics.items())
        if metric != claimed and metric.name in ours[largest]
        if about != "speed" or "write_speed" not in workload.metrics  # it would only repeat the two that it sums
    ]
    for size in theirs:
        show(claimed, size)
    for _, metric in others:
        show(metric, largest)
    for about, metric in others:
        print(f"# finding: {compare(about, metric, largest)}.")

    telling = max(theirs, key=lambda size: (readings(claimed)[size][0], size)) if claim in FAILURES else largest
    reasons = [compare(claim, claimed, telling)]
    if about_growth and len(theirs) > 1:
        reasons.insert(0, judge.growth(claimed, readings(claimed), workload.data))
    print(f"# because: {'; '.join(reasons)}. The baseline was {Path('baseline.txt').read_text().strip()}.")
    print(f"verdict={judge.verdict(claim, readings(claimed), about_growth=about_growth)}")


def main(action: str, workload_name: str, *rest: str) -> None:
    workload = importlib.import_module(f"{__package__}.workloads.{workload_name}").WORKLOAD
    if action == "check":
        checked(workload, rest[0])
    else:
        measure(workload, cast(Claim, rest[0]), rest[-1], about_growth="growth" in rest)


if __name__ == "__main__":
    main(*sys.argv[1:])
