from bisect import bisect_left
from collections import deque
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, heap_kb, mean_us

INTERFACE = """\
class Limiter:
    __init__(self, limit, window): one client may make limit requests in window seconds
    allow(self, now): now is the time in seconds, from 0, and the only clock; returns whether this request may go
        ahead, and counts it if so"""
WINDOW_S = 60


class Reference:
    def __init__(self, limit: int, window: float) -> None:
        self.window = window
        self.allowed: deque[float] = deque(maxlen=limit)

    def allow(self, now: float) -> bool:
        if len(self.allowed) == self.allowed.maxlen and now - self.allowed[0] < self.window:
            return False
        self.allowed.append(now)
        return True


def check(design: Design) -> None:
    limiter = design.Limiter(5, WINDOW_S)
    for start in (1, 10 * WINDOW_S + 1):
        if not 1 <= (allowed := sum(bool(limiter.allow(start + n / 100)) for n in range(20))) <= 6:
            raise Wrong(f"with a limit of 5, it allowed {allowed} of 20 requests at time {start}")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    """One request opens the window; the flood comes just before it ends."""
    times = [0.0, *(WINDOW_S * (0.9 + n / (size * 20)) for n in range(size * 20))]
    limiter = design.Limiter(size, WINDOW_S)
    allowed = [now for now in times if limiter.allow(now)]
    busiest = max(bisect_left(allowed, start + WINDOW_S) - n for n, start in enumerate(allowed))

    def used() -> object:
        fresh = design.Limiter(size, WINDOW_S)
        return fresh, sum(bool(fresh.allow(n * WINDOW_S / size)) for n in range(size))

    allow_us = mean_us(design.Limiter(size, WINDOW_S).allow, times)
    return {"burst_percent": 100 * busiest / size, "allow_us": allow_us, "heap_kb": heap_kb(used)}


WORKLOAD = Workload(
    about="limiting the rate of a client's requests",
    cue=r"rate.limit\w*|throttl\w+|(fixed|sliding).window|(token|leaky).bucket",
    interface=INTERFACE,
    data="requests allowed a minute",
    sizes=(10, 100, 1000),
    metrics={
        "load": Metric("burst_percent", "the most let through in any minute, as a share of the limit,", "%"),
        "speed": Metric("allow_us", "deciding on a request", " us"),
        "memory": Metric("heap_kb", "Python heap use for one client", " kB"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Limiter=Reference),
    reference_name="a sliding log of request times",
    reference_cue=r"sliding.(window.)?log",
)
