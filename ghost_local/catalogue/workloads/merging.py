"""Finding the few bad changes among many, when one run can test any number together."""

import random
from itertools import chain
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, expect

CHANGES = 1000


def runs_for(batch: list[int], bad: set[int]) -> int:
    if len(batch) == 1 or bad.isdisjoint(batch):
        return 1
    return 1 + runs_for(batch[: len(batch) // 2], bad) + runs_for(batch[len(batch) // 2 :], bad)


def check(design: Design) -> None:
    expect("the changes in all the batches", [*chain(*design.batches([*range(23)]))], [*range(23)])


def measure(design: Design, size: int, claim: Claim) -> Readings:
    bad = set(random.Random(24).sample(range(CHANGES), CHANGES * size // 100))
    return {"runs": sum(runs_for(batch, bad) for batch in design.batches([*range(CHANGES)]))}


WORKLOAD = Workload(
    about="testing changes together in a merge queue, and splitting a batch that fails",
    cue=r"merge (queue|train)s?|batch\w*",
    doing=r"bisect\w*|in half|halv\w+",
    interface="def batches(changes): changes is a list of int; returns it cut into the lists that are first tested "
    "together; runs no tests",
    data="in 100 changes bad",
    sizes=(30, 15, 5),  # the verdict rests on the last
    metrics={"effort": Metric("runs", f"the number of test runs for {CHANGES} changes")},
    check=check,
    measure=measure,
    reference=SimpleNamespace(batches=lambda changes: [[change] for change in changes]),
    reference_name="testing each change alone",
    reference_cue=r"serial|one (\w+ )?at a time",
    assumes="a batch that fails is halved until its bad changes are found, and no test is flaky",
)
