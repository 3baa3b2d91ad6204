"""What a workload is made of."""

import random
import threading
import time
import tracemalloc
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, get_args

# Failures are counted, and held against zero. Outcomes come of a seeded simulation, so they repeat exactly.
Failure = Literal["loss", "races", "deadlock", "errors", "stale", "evasion", "friction"]
Outcome = Literal["misses", "churn", "skew", "wait", "hiding", "conflicts", "noise", "exposure", "effort"]
Timing = Literal["write_speed", "read_speed", "start_speed", "speed"]
Claim = Failure | Timing | Outcome | Literal["size", "memory", "load"]
Design = Any  # a module that a model wrote
Readings = dict[str, float]

FAILURES: tuple[Claim, ...] = get_args(Failure)
OUTCOMES: tuple[Claim, ...] = get_args(Outcome)
TIMINGS: tuple[Claim, ...] = get_args(Timing)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class Metric(NamedTuple):
    """Less is always better."""

    name: str
    label: str
    unit: str = ""
    grows: bool = True  # it depends on the workload's size


class Promise(NamedTuple):
    """What a design that is described in certain words must be seen to do."""

    said: str
    demand: str
    kept: Callable[[Design], object]


class Workload(NamedTuple):
    about: str
    cue: str  # words of which a design on this subject has at least one
    interface: str
    data: str  # what it is given, in the plural
    sizes: tuple[int, ...]
    metrics: dict[Claim, Metric]
    check: Callable[[Design], None]  # the control
    measure: Callable[[Design, int, Claim], Readings]
    reference: Design = None
    reference_name: str = ""
    reference_cue: str = "(?!)"  # how a document would name that same design
    asides: tuple[tuple[Claim, Metric], ...] = ()  # reported, but never what a verdict rests on
    witness: Callable[[Design], str] | None = None  # one case that shows what the counts mean
    doing: str = ""  # where a cue is only a thing, such as a timestamp: what the design must do with it
    unless: str = "(?!)"  # words in the title of a design that its interface cannot express
    uses: tuple[str, ...] = ()  # where `about` is broad: narrower subjects that an idea may be near instead
    promises: tuple[Promise, ...] = ()
    hints: tuple[tuple[str, str], ...] = ()  # for a design described in these words: how to avoid the usual slip
    form: str = ""  # a grammar for the design, if that is only a few settings
    assumes: str = ""  # set by a simulation, whose numbers hold only in the world that it makes up


class Wrong(Exception):
    """The design does not do its job, so measuring it would say nothing."""


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise Wrong(f"{what} gave {got!r:.80}, expected {wanted!r:.80}")


def mean_us(action: Callable[[Any], object], items: Iterable[Any]) -> float:
    todo = list(items)
    started = time.perf_counter()
    for item in todo:
        action(item)
    return (time.perf_counter() - started) * 1e6 / len(todo)


def best_us(action: Callable[[Any], object], items: Iterable[Any]) -> float:
    """For actions that can be repeated: the best pass is the one least disturbed. Quick ones get more passes."""
    todo, enough_at = list(items), time.perf_counter() + 0.2
    passes = [mean_us(action, todo) for _ in range(3)]
    while time.perf_counter() < enough_at:
        passes.append(mean_us(action, todo))
    return min(passes)


def at_once(action: Callable[[Any], object], items: Iterable[Any]) -> None:
    """A thread for each item, all released together."""
    todo = list(items)
    start = threading.Barrier(len(todo))
    threads = [threading.Thread(target=lambda i=item: (start.wait(), action(i)), daemon=True) for item in todo]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def heap_kb(make: Callable[[], object], *, peak: bool = False) -> float:
    tracemalloc.start()
    try:
        _kept = make()
        return tracemalloc.get_traced_memory()[peak] / 1000
    finally:
        tracemalloc.stop()


def words(count: int, seed: int = 0) -> list[str]:
    dice = random.Random(seed)
    return ["".join(dice.choices(SYLLABLES, k=4)) for _ in range(count)]


def keys(count: int) -> list[str]:
    return [f"k{number:08x}" for number in random.Random(1).sample(range(1 << 32), count)]


def records(count: int) -> list[dict[str, str]]:
    dice, names = random.Random(2), words(500)
    return [
        {
            "id": key,
            "name": dice.choice(names),
            "status": dice.choice(("open", "held", "done")),
            "amount": str(dice.randrange(100_000)),
            "note": " ".join(dice.choices(names, k=4)),
        }
        for key in keys(count)
    ]


def sample(items: list[Any], count: int = 100) -> list[Any]:
    return random.Random(3).choices(items, k=count)
