import threading
import time
from queue import Queue
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, expect

INTERFACE = """\
def make_queue(): returns a new, empty queue.Queue, with a maxsize only if the design has a bound; starts no threads"""
CONSUMER_S = 0.0001


def pass_along(design: Design, size: int) -> tuple[list[int], int]:
    queue, consumed, backlog = design.make_queue(), [], 0

    def consume() -> None:
        for _ in range(size):
            consumed.append(queue.get())
            time.sleep(CONSUMER_S)

    consumer = threading.Thread(target=consume, daemon=True)
    consumer.start()
    for item in range(size):
        queue.put(item)
        backlog = max(backlog, queue.qsize())
    consumer.join()
    return consumed, backlog


def check(design: Design) -> None:
    threads = threading.active_count()
    expect("the size of a new queue", design.make_queue().qsize(), 0)
    expect("the number of threads that make_queue() started", max(threading.active_count() - threads, 0), 0)
    expect("the items consumed", sorted(pass_along(design, 20)[0]), list(range(20)))


def measure(design: Design, size: int, claim: Claim) -> Readings:
    started = time.perf_counter()
    backlog = pass_along(design, size)[1]
    return {"backlog": backlog, "all_ms": (time.perf_counter() - started) * 1000}


WORKLOAD = Workload(
    about="a bounded or unbounded queue between a producer and a slower consumer",
    cue=r"(un)?bounded (\S+ )?(queue|channel|buffer)s?|back.?pressure",
    interface=INTERFACE,
    data="items",
    sizes=(100, 1000, 10_000),
    metrics={
        "memory": Metric("backlog", "the most items held in the queue at once"),
        "speed": Metric("all_ms", "getting them all through", " ms"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(make_queue=lambda: Queue(100)),
    reference_name="a queue of at most 100 items, whose producer waits",
    reference_cue=r"(?<!un)bounded|back.?pressure",
    assumes=f"the consumer needs {CONSUMER_S * 1000:g} ms for each item, and the producer next to nothing",
)
