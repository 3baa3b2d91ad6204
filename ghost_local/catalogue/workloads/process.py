"""A team's process, as a queue."""

import json
import random
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong

TEAM, ITEMS, WEEK_H = 6, 2000, 40
# In words, since a small model that is asked for numbers makes them up.
PEOPLE = {"one particular person": 1, "a small special group": 2, "any teammate": TEAM}
APPROVALS = {"one approval": 1, "two approvals": 2, "three approvals": 3}
EVERY_H = {"at any time": 0, "only once a day": 8, "only once a week": WEEK_H, "only once a month": 4 * WEEK_H}
SETTINGS = {"HANDLED_BY": PEOPLE, "EACH_NEEDS": APPROVALS, "HANDLED": EVERY_H}
INTERFACE = "\n".join(f"{name} = one of {', '.join(map(repr, choices))}" for name, choices in SETTINGS.items())
LINES = (f'"{name} = \'" ({" | ".join(map(json.dumps, choices))}) "\'\\n"' for name, choices in SETTINGS.items())
REFERENCE = SimpleNamespace(HANDLED_BY="any teammate", EACH_NEEDS="one approval", HANDLED="at any time")


def settings(design: Design) -> list[int]:
    return [choices[getattr(design, name)] for name, choices in SETTINGS.items()]


def check(design: Design) -> None:
    people, approvals, _ = settings(design)
    if approvals > people:
        raise Wrong("it needs more approvals than there are people to give them")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    people, approvals, every_h = settings(design)
    dice, free_at, hour, waits = random.Random(13), [0.0] * people, 0.0, []
    for _ in range(ITEMS):
        hour += dice.expovariate(size / WEEK_H)
        ready_at = hour + (-hour % every_h if every_h else 0)
        free_at.sort()
        for person in range(approvals):
            free_at[person] = max(free_at[person], ready_at) + dice.expovariate(1)
        waits.append(max(free_at[:approvals]) - hour)
    return {"mean_h": sum(waits) / ITEMS, "slow_h": sorted(waits)[ITEMS * 95 // 100]}


WORKLOAD = Workload(
    about="who must review or approve a team's work, and when",
    cue=r"approv\w+|review(s|ers?)?|sign.?offs?|release (train|window|day)s?|weekly|freeze|triage|board|committee",
    interface=INTERFACE,
    form=f'root ::= {" ".join(LINES)} "```"',
    data="items a week",
    sizes=(5, 15, 30),
    metrics={"wait": Metric("mean_h", "the mean time to get an item through", " working hours")},
    asides=(("wait", Metric("slow_h", "the time within which 95% got through", " working hours")),),
    check=check,
    measure=measure,
    reference=REFERENCE,
    reference_name=f"any one of {TEAM} people, as soon as one is free",
    reference_cue=r"any (one )?(teammate|peer|engineer)|(one|single|peer) (approv|review)",
    assumes="items arrive at random, each takes a person one hour on average, and nobody has other work",
)
