"""A team's process, as a queue."""

import random
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong

TEAM, ITEMS, WEEK_H = 6, 2000, 40
INTERFACE = f"""\
PEOPLE = how many of a team of {TEAM} may handle an item, as an int
APPROVALS = how many of those must handle each item, as an int
def ready_at(hour): the working hour from which an item that arrives at hour can be handled; a day has 8 and a week
    {WEEK_H}; returns hour itself unless items wait for a fixed slot or delay"""


def settings(design: Design) -> tuple[object, ...]:
    return design.PEOPLE, design.APPROVALS, [design.ready_at(hour) for hour in (1.5, 37.5, 90.5)]


REFERENCE = SimpleNamespace(PEOPLE=TEAM, APPROVALS=1, ready_at=lambda hour: hour)


def check(design: Design) -> None:
    if not 1 <= design.APPROVALS <= design.PEOPLE <= TEAM:
        raise Wrong(f"it needs 1 <= APPROVALS <= PEOPLE <= {TEAM}")
    if not all(hour <= design.ready_at(hour) <= hour + 13 * WEEK_H for hour in (1.5, 37.5, 900.5)):
        raise Wrong("ready_at(hour) must be at or after hour")
    if design is not REFERENCE and settings(design) == settings(REFERENCE):
        raise Wrong("these values leave out the design's own rule")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    dice, free_at, hour, waits = random.Random(13), [0.0] * design.PEOPLE, 0.0, []
    for _ in range(ITEMS):
        hour += dice.expovariate(size / WEEK_H)
        free_at.sort()
        for person in range(design.APPROVALS):
            free_at[person] = max(free_at[person], design.ready_at(hour)) + dice.expovariate(1)
        waits.append(max(free_at[: design.APPROVALS]) - hour)
    return {"mean_h": sum(waits) / ITEMS, "slow_h": sorted(waits)[ITEMS * 95 // 100]}


WORKLOAD = Workload(
    about="who must review or approve a team's work, and when",
    cue=r"approv\w+|review(s|ers?)?|sign.?offs?|release (train|window|day)s?|weekly|freeze|triage|board|committee",
    interface=INTERFACE,
    data="items a week",
    sizes=(5, 15, 30),
    metrics={"wait": Metric("mean_h", "the mean time to get an item through", " working hours")},
    asides=(("wait", Metric("slow_h", "the time within which 95% got through", " working hours")),),
    check=check,
    measure=measure,
    reference=REFERENCE,
    reference_name=f"any one of {TEAM} people, as soon as one is free",
    assumes="items arrive at random, each takes a person one hour on average, and nobody has other work",
)
