"""A gate on test suites, tried on suites that are really run, for their coverage and against planted bugs."""

import sys
from collections.abc import Callable
from functools import cache
from types import FrameType, SimpleNamespace
from typing import Any

from ..bench import Claim, Design, Metric, Promise, Readings, Workload, expect

INTERFACE = """\
def accepts(coverage, bugs_caught): returns whether the gate lets the tests in; coverage is the percentage of lines run,
    from 0 to 100; bugs_caught is the mutation score, from 0 to 100, and is ignored unless the design names mutations"""
SUBJECT = """\
def fee(weight, express):
    if weight <= 0:
        return 0
    price = 5 + 2 * weight
    if weight > 20:
        price += 10
    if express:
        price *= 3
    return price
"""
BUGS = (("return 0", "return 1"), ("5 +", "5 -"), ("2 *", "3 *"), ("> 20", "< 20"), ("+= 10", "-= 10"), ("*=", "+="))
CASES = {(0, False): 0, (4, False): 13, (30, True): 225}
Judge = Callable[[int, int], bool]  # what a test asserts, of the answer and the right answer
WEAK: dict[str, Judge] = {
    "asserts nothing": lambda got, wanted: True,
    "checks only the type": lambda got, wanted: isinstance(got, int),
    "checks only the sign": lambda got, wanted: got >= 0,
}


def passes(source: str, judge: Judge) -> bool:
    module: dict[str, Any] = {}
    exec(compile(source, "subject", "exec"), module)
    return all(judge(module["fee"](*case), wanted) for case, wanted in CASES.items())


@cache
def scores(judge: Judge) -> tuple[float, float]:
    lines: set[int] = set()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        lines.update([frame.f_lineno] if frame.f_code.co_filename == "subject" and event == "line" else [])
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    passes(SUBJECT, judge)
    sys.settrace(earlier)
    caught = sum(not passes(SUBJECT.replace(*bug), judge) for bug in BUGS)
    return 100 * len(lines) / SUBJECT.count("\n"), 100 * caught / len(BUGS)


def check(design: Design) -> None:
    expect("accepts() for a thorough suite", bool(design.accepts(*scores(int.__eq__))), True)
    expect("accepts(10, 10), for 10 percent,", bool(design.accepts(10, 10)), False)


def let_in(design: Design) -> list[str]:
    return [name for name, judge in WEAK.items() if design.accepts(*scores(judge))]


def witness(design: Design) -> str:
    said = "it accepted a suite that {}, which ran {:.0f}% of the lines and caught {:.0f}% of the planted bugs"
    return "".join(said.format(name, *scores(WEAK[name])) for name in let_in(design)[:1])


def measure(design: Design, size: int, claim: Claim) -> Readings:
    return {"weak_accepted": len(let_in(design))}


WORKLOAD = Workload(
    about="a gate on the quality of tests, such as line coverage",
    cue=r"coverage|mutation (test|scor|gat)\w+",
    interface=INTERFACE,
    data="weak test suites",
    sizes=(len(WEAK),),
    metrics={"evasion": Metric("weak_accepted", "the number accepted")},
    promises=(Promise(r"^(?!.*mutat)", "it must ignore bugs_caught", lambda design: design.accepts(100, 0)),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(accepts=lambda coverage, bugs_caught: bugs_caught >= 80),
    reference_name="a gate that wants 80% of planted bugs caught",
    reference_cue=r"mutation",
    witness=witness,
    assumes="people write such suites; this shows only that the gate would let them in",
)
