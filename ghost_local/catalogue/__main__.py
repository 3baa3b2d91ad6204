"""Run as: check WORKLOAD DESIGN DESCRIPTION [CLAIM BASELINE], or: measure WORKLOAD CLAIM BAR BASELINE"""

import contextlib
import importlib
import io
import multiprocessing
import re
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from . import workloads
from .bench import OUTCOMES, Claim, Design, Readings, Workload, Wrong
from .report import Report

CHECK_S = 10
BUDGET_S = 6  # for each design; sizes that would not fit are left out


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
        except OutOfTime:
            for child in multiprocessing.active_children():  # it would go on writing, and slow the next measurement
                child.kill()
                child.join()
            raise
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def checked(workload: Workload, name: str) -> Design:
    with bounded(CHECK_S):
        design = workload.reference if name == "reference" else importlib.import_module(name)
        workload.check(design)
        return design


def require_its_promises(workload: Workload, design: Design, description: str) -> None:
    """Only the first that the description makes: it may name other designs in passing."""
    made = [(said.start(), each) for each in workload.promises if (said := re.search(each.said, description, re.I))]
    for _, promise in sorted(made, key=lambda found: found[0])[:1]:
        with bounded(CHECK_S):
            if not promise.kept(design):
                raise Wrong(promise.demand)


def require_a_difference(workload: Workload, claim: Claim, design: Design, baseline: Design) -> None:
    """A small model drifts towards the usual design. Then it ties with that exactly, and "refutes" the rejection."""
    if claim in OUTCOMES:
        with bounded(CHECK_S):
            ours, theirs = (workload.measure(each, workload.sizes[0], claim) for each in (design, baseline))
        if ours[workload.metrics[claim].name] == theirs[workload.metrics[claim].name]:
            raise Wrong(f"it behaved exactly like {workload.reference_name}; write the design that is described")


def grow(workload: Workload, design: Design, claim: Claim, sizes: list[int]) -> dict[int, Readings]:
    readings: dict[int, Readings] = {}
    deadline, took_s = time.monotonic() + BUDGET_S, 0.0
    with contextlib.suppress(OutOfTime):
        for size in sizes:
            if (left_s := deadline - time.monotonic()) < 3 * took_s:
                break
            with bounded(left_s):
                readings[size] = workload.measure(design, size, claim)
            took_s = left_s - (deadline - time.monotonic())
    return readings


def measure(workload: Workload, claim: Claim, bar: str, baseline: str) -> Iterator[str]:
    design = checked(workload, "rejected")
    ours = grow(workload, design, claim, list(workload.sizes))
    theirs = None if baseline == "none" else grow(workload, checked(workload, baseline), claim, list(ours))
    if not ours or theirs == {}:
        sys.exit("A design was too slow to measure even at the smallest size.")
    with bounded(CHECK_S):
        witness = workload.witness(design) if workload.witness else ""
    report = Report(workload, claim, ours, theirs, bar)
    return report.lines(witness, Path("baseline.txt").read_text().strip())


def main(action: str, name: str, *rest: str) -> None:
    workload = workloads.in_module(name.partition(":")[0])[name]
    if action == "check":
        design = checked(workload, rest[0])
        require_its_promises(workload, design, rest[1])
        if rest[3:]:
            require_a_difference(workload, cast(Claim, rest[2]), design, checked(workload, rest[3]))
    else:
        print(*measure(workload, cast(Claim, rest[0]), *rest[1:]), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
