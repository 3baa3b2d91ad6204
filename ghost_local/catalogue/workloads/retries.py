import heapq
import random
from collections import Counter
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong

INTERFACE = "def delay(attempt): attempt counts from 1; returns the seconds to wait before that retry"
OUTAGE_S, SLOT_S, ROUND_TRIP_S, GIVE_UP_S = 5, 0.1, 0.02, 600


def check(design: Design) -> None:
    if not all(0 <= design.delay(attempt) <= GIVE_UP_S for attempt in range(1, 6)):
        raise Wrong(f"delay() must give 0 to {GIVE_UP_S} seconds")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    random.seed(11)
    due = sorted((ROUND_TRIP_S + design.delay(1), 1) for _ in range(size))
    calls: Counter[int] = Counter()
    now = 0.0
    while due and now < GIVE_UP_S:
        now, attempt = heapq.heappop(due)
        calls[slot := int(now / SLOT_S)] += 1
        if now < OUTAGE_S or calls[slot] > size // 10:
            heapq.heappush(due, (now + ROUND_TRIP_S + design.delay(min(attempt + 1, 30)), attempt + 1))
    peak = max(count for slot, count in calls.items() if slot * SLOT_S >= OUTAGE_S)
    return {"peak_calls": peak, "calls_each": calls.total() / size, "done_s": min(now, GIVE_UP_S)}


WORKLOAD = Workload(
    about="how long a client waits before it retries",
    cue=r"retr(y|ies|ying)|back.?off|jitter|reconnect\w*",
    doing=r"wait\w*|delays?|back.?off|jitter|seconds?|intervals?|immediately|sleep\w*|reconnect\w*",
    interface=INTERFACE,
    data="clients",
    sizes=(100, 1000),
    metrics={
        "load": Metric("peak_calls", "the most retries to hit the recovered server in 100 ms"),
        "wait": Metric("done_s", f"the time until all were served, counted up to {GIVE_UP_S} s,", " s"),
    },
    asides=(("load", Metric("calls_each", "the number of retries for each client")),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(delay=lambda attempt: random.uniform(0, min(2**attempt / 4, 30))),
    reference_name="exponential backoff with full jitter",
    reference_cue=r"jitter",
    assumes=f"all clients fail together, and after {OUTAGE_S} s the server can serve a tenth of them each 100 ms",
)
