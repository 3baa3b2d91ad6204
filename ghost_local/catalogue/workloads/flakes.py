"""A policy on failed checks, against faults that show only some of the time."""

import random
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, expect

INTERFACE = """\
def passes(run): run() runs the check once and returns whether it passed;
    returns whether the policy lets the change in"""
CHANGES, FLAKY = 2000, 0.05


def check(design: Design) -> None:
    expect("passes() for a check that always passes", bool(design.passes(lambda: True)), True)
    expect("passes() for a check that always fails", bool(design.passes(lambda: False)), False)


def let_in_percent(design: Design, failing: float) -> float:
    dice = random.Random(15)
    return 100 * sum(bool(design.passes(lambda: dice.random() >= failing)) for _ in range(CHANGES)) / CHANGES


def measure(design: Design, size: int, claim: Claim) -> Readings:
    return {"let_in_percent": let_in_percent(design, size / 100), "held_percent": 100 - let_in_percent(design, FLAKY)}


WORKLOAD = Workload(
    about="a policy of running failed or flaky tests again",
    cue=r"flak(y|es?|iness)|re-?run\w* (\w+ ){0,3}(tests?|builds?|jobs?|failures?)|retr\w+ (\w+ ){0,3}tests?"
    r"|(failing|failed) tests?",
    uses=("rerunning a failing test until it passes",),
    interface=INTERFACE,
    data="in 100 runs showing the fault",
    sizes=(10, 30, 50),
    metrics={"hiding": Metric("let_in_percent", "the share of faulty changes let in", "%")},
    asides=(
        ("hiding", Metric("held_percent", "the share of sound changes held up by a flaky test", "%", grows=False)),
    ),
    check=check,
    measure=measure,
    reference=SimpleNamespace(passes=lambda run: run()),
    reference_name="running each check once",
    assumes=f"runs fail independently, and a sound change fails {FLAKY:.0%} of them",
)
