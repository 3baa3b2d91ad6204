import heapq
import random
from types import SimpleNamespace
from typing import Any

from ..bench import Claim, Design, Metric, Readings, Workload, expect, mean_us

INTERFACE = """\
class Queue:
    __init__(self)
    push(self, priority, item): priority is an int, item is a str
    pop(self): removes and returns the item (not the priority) with the lowest priority"""


class Reference:
    def __init__(self) -> None:
        self.heap: list[tuple[int, str]] = []

    def push(self, priority: int, item: str) -> None:
        heapq.heappush(self.heap, (priority, item))

    def pop(self) -> str:
        return heapq.heappop(self.heap)[1]


def filled(design: Design, size: int) -> tuple[Any, float]:
    queue = design.Queue()
    entries = [(priority, f"item-{priority}") for priority in random.Random(5).sample(range(size), size)]
    return queue, mean_us(lambda entry: queue.push(*entry), entries)


def check(design: Design) -> None:
    queue, _ = filled(design, 20)
    for priority in range(20):
        expect("pop()", queue.pop(), f"item-{priority}")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    queue, push_us = filled(design, size)
    pop_us = mean_us(lambda _: queue.pop(), range(100))
    return {"push_us": push_us, "pop_us": pop_us, "push_pop_us": push_us + pop_us}


WORKLOAD = Workload(
    about="keeping jobs, timers or items in order, and taking the next one",
    cue=r"queues?|heap|priorit\w+|timers?|schedul\w+|backlog|jobs?|(take|pop)s? the (next|first|smallest)",
    doing=r"heap\w*|priorit\w+|sort\w*|timers?|earliest|soonest|smallest",
    interface=INTERFACE,
    data="waiting items",
    sizes=(1000, 10_000, 100_000),
    metrics={
        "write_speed": Metric("push_us", "adding an item", " us"),
        "read_speed": Metric("pop_us", "taking the next item", " us"),
        "speed": Metric("push_pop_us", "adding and taking an item", " us"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Queue=Reference),
    reference_name="a binary heap",
    reference_cue=r"heap",
)
