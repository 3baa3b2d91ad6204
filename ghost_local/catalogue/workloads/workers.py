import hashlib
import operator
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, expect

INTERFACE = """\
def run_all(tasks): tasks is a list of ordinary functions that take no argument; calls each once, and
    returns nothing when all have finished"""
THREADS = r"threads?|thread ?pool\w*|asyncio|sequential\w*|one after another"
Task = Callable[[], int]
threads_seen = [0]


def waiting(number: int) -> int:
    threads_seen.append(threading.active_count())
    time.sleep(0.01)
    return number


def computing(number: int) -> int:
    threads_seen.append(threading.active_count())
    sum(n * n for n in range(50_000))
    return number


def hashing(number: int) -> int:
    threads_seen.append(threading.active_count())
    hashlib.sha256(bytes(2_000_000))
    return number


def leave_a_mark(task: Callable[[int], int], number: int) -> None:
    """In a file, since it may run in another process."""
    Path(f"done-{task(number)}").touch()


def pool(tasks: list[Task]) -> list[int]:
    with ThreadPoolExecutor(16) as workers:
        return list(workers.map(lambda task: task(), tasks))


def processes(tasks: list[Task]) -> None:
    with ProcessPoolExecutor() as workers:
        list(workers.map(operator.call, tasks, chunksize=len(tasks) // 8 + 1))


def workload(task: Callable[[int], int], data: str, cue: str) -> Workload:
    def check(design: Design) -> None:
        design.run_all([partial(leave_a_mark, task, n) for n in range(8)])
        expect("the number of tasks finished", len(list(Path.cwd().glob("done-*"))), 8)

    def measure(design: Design, size: int, claim: Claim) -> Readings:
        threads_seen[:] = [1]
        started = time.perf_counter()
        design.run_all([partial(task, n) for n in range(size)])
        return {"all_ms": (time.perf_counter() - started) * 1000, "threads": max(threads_seen)}

    return Workload(
        about=f"how to run many {data}",
        cue=cue,
        interface=INTERFACE,
        data=data,
        sizes=(10, 100, 1000),
        metrics={"speed": Metric("all_ms", "finishing them all", " ms")},
        asides=(("load", Metric("threads", "the most threads alive at once")),),
        check=check,
        measure=measure,
        reference=SimpleNamespace(run_all=pool),
        reference_name="a pool of 16 threads",
        reference_cue=r"thread ?pool|pool of (\w+ )*threads",
    )


def on_every_core(task: Callable[[int], int], data: str, doing: str) -> Workload:
    return workload(task, data, THREADS)._replace(
        doing=doing,
        asides=(),  # threads cannot be counted in the baseline's processes
        reference=SimpleNamespace(run_all=processes),
        reference_name="a process for each core",
        reference_cue=r"process",
    )


VARIANTS = {
    "native": on_every_core(hashing, "tasks that hash 2 MB in C", r"hashlib|checksum\w*|sha-?\d+|zlib|c extension"),
    "computing": on_every_core(computing, "CPU-bound tasks", r"cpu\S*|gil|cores|pure.python|comput\w+|scor\w+"),
    "waiting": workload(waiting, "tasks that wait 10 ms each", THREADS),
}
