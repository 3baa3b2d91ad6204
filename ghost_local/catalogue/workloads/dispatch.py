"""Who gets the next job, and which job is next: for servers and for people alike."""

import random
import statistics
from collections import deque
from collections.abc import Callable
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Promise, Readings, Workload, Wrong

JOBS, BUSY = 5000, 0.9
ARRIVALS = f"jobs arrive at random, take one unit of time on average, and fill {BUSY:.0%} of the time"
Job = dict[str, float]


def check_workers(design: Design) -> None:
    picked = [design.pick([turn % 3, 1, 2 - turn % 3], turn) for turn in range(60)]
    if len(set(picked)) < 2 or not set(picked) <= {0, 1, 2}:
        raise Wrong(f"pick() must return indexes into loads, and gave {picked[:6]}")


def measure_workers(design: Design, size: int, claim: Claim) -> Readings:
    dice, now, waits, gaps = random.Random(20), 0.0, [], []
    ends: list[deque[float]] = [deque() for _ in range(size)]
    random.seed(21)  # the design's own
    for turn in range(JOBS):
        now += dice.expovariate(size * BUSY)
        for queue in ends:
            while queue and queue[0] <= now:
                queue.popleft()
        loads = [len(queue) for queue in ends]
        gaps.append(max(loads) - min(loads))
        queue = ends[design.pick(loads, turn)]
        waits.append(queue[-1] - now if queue else 0)
        queue.append(now + waits[-1] + dice.expovariate(1))
    return {"gap": statistics.fmean(gaps), "mean_wait": statistics.fmean(waits)}


def check_backlog(design: Design) -> None:
    backlog = [{"priority": n % 3, "age": 5 - n, "size": 1 + n % 2} for n in range(5)]
    if design.pick(list(backlog)) not in backlog:
        raise Wrong("pick() must return one of the dicts in backlog")


def measure_backlog(design: Design, size: int, claim: Claim) -> Readings:
    dice, arrival, now = random.Random(22), 0.0, 0.0
    coming: deque[Job] = deque()
    for _ in range(size):
        arrival += dice.expovariate(BUSY)
        coming.append({"arrival": arrival, "priority": dice.randrange(3), "size": dice.expovariate(1)})
    backlog: list[Job] = []
    done: list[Job] = []
    while coming or backlog:
        now = now if backlog else max(now, coming[0]["arrival"])
        while coming and coming[0]["arrival"] <= now:
            backlog.append(coming.popleft())
        for job in backlog:
            job["age"] = now - job["arrival"]
        done.append(backlog.pop(backlog.index(design.pick(list(backlog)))))
        now += done[-1]["size"]
    urgent = statistics.fmean(job["age"] for job in done if job["priority"] == 2)
    return {"longest_wait": max(job["age"] for job in done), "urgent_wait": urgent}


def picks(design: Design, loads: list[int]) -> list[int]:
    return [design.pick(list(loads), turn) for turn in range(300)]


def takes(said: str, end: Callable[..., float], field: str) -> Promise:
    backlog = [{"priority": n % 3, "age": 1 + n * 3 % 7, "size": 1 + (n + 3) * 2 % 7} for n in range(7)]
    return Promise(
        said,
        f'it must take the dict with the {end.__name__} "{field}"',
        lambda design: design.pick(list(backlog))[field] == end(job[field] for job in backlog),
    )


VARIANTS = {
    "workers": Workload(
        about="which server, worker or reviewer is assigned the next job, to balance the load",
        cue=r"round.robin|least.(loaded|connections|busy)|load.balanc\w+|two (\w+ ){0,2}(choices|at random)"
        r"|random(ly)? (\w+ )?(reviewer|server|backend|worker|replica)s?|in (turn|rotation)",
        interface="def pick(loads, turn): loads is a list of how many open jobs each worker has; turn counts the jobs "
        "so far;\n    returns the index of the worker that gets the next job",
        data="workers",
        sizes=(4, 16),
        metrics={
            "skew": Metric("gap", "the mean gap between the longest queue and the shortest", " jobs"),
            "wait": Metric("mean_wait", "the mean wait", " units"),
        },
        promises=(
            Promise(
                r"\btwo\b",
                "it must draw two indexes with random.sample, and return the one with the lower load",
                lambda design: set(picks(design, [0, 1, 2, 3])) == {0, 1, 2},
            ),
            Promise(
                r"round.robin|in (turn|rotation)",
                "it must go through the workers in turn, whatever their loads",
                lambda design: sorted(picks(design, [0, 5, 9])[:3]) == [0, 1, 2],
            ),
        ),
        check=check_workers,
        measure=measure_workers,
        reference=SimpleNamespace(pick=lambda loads, turn: loads.index(min(loads))),
        reference_name="always the shortest queue",
        reference_cue=r"least|shortest|fewest",
        assumes=ARRIVALS,
    ),
    "backlog": Workload(
        about="which bug, ticket or job in a backlog is taken next, by priority, age or size",
        cue=r"strict (\w+ )?(priority|severity|order)|(highest|top).(priority|severity)|(shortest|smallest|newest)"
        r" (\w+ )?first",
        interface='def pick(backlog): backlog is a list of dicts with the numbers "priority" (a higher one is more '
        'severe), "age" and "size";\n    returns the dict to work on next',
        data="jobs",
        sizes=(500, JOBS),
        metrics={"wait": Metric("longest_wait", "the longest wait", " units")},
        asides=(("wait", Metric("urgent_wait", "the mean wait of the most urgent third", " units")),),
        promises=(
            takes(r"priority|severity", max, "priority"),
            takes(r"shortest|smallest", min, "size"),
            takes(r"newest", min, "age"),
        ),
        check=check_backlog,
        measure=measure_backlog,
        reference=SimpleNamespace(pick=lambda backlog: backlog[0]),
        reference_name="first come, first served",
        reference_cue=r"fifo|first.come|oldest first",
        assumes=ARRIVALS,
    ),
}
