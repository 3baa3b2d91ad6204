import threading
import time
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, Self

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, at_once, expect

INTERFACE = """\
def transfer(source, target, amount): moves amount while it holds both accounts' locks
source.id, source.balance and source.lock already exist, and the same for target"""
ROUNDS, STUCK_AFTER_S = 5, 0.15


class Stuck(BaseException):
    """Not an Exception, so that a design's own error handling cannot swallow it."""


class SlowLock:
    """It pauses once taken, as a busy machine might. A wait that outlasts every holder is a deadlock."""

    def __init__(self, stuck: list[bool]) -> None:
        self._lock, self._stuck = threading.Lock(), stuck
        self.taken_at = self.released_at = 0.0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        patient = blocking and timeout < 0
        taken = self._lock.acquire(timeout=STUCK_AFTER_S if patient else max(timeout, 0))
        if patient and not taken:
            self._stuck.append(True)
            raise Stuck
        self.taken_at = time.perf_counter()
        time.sleep(0.001)
        return taken

    def release(self, *_: object) -> None:
        self.released_at = time.perf_counter()
        self._lock.release()

    def __enter__(self) -> Self:
        self.acquire()
        return self

    __exit__ = release


def accounts(count: int, stuck: list[bool]) -> list[Any]:
    return [SimpleNamespace(id=id, balance=100, lock=SlowLock(stuck)) for id in range(count)]


def in_order_of_id(source: Any, target: Any, amount: int) -> None:
    first, second = sorted((source, target), key=lambda account: account.id)
    with first.lock, second.lock:
        source.balance -= amount
        target.balance += amount


def check(design: Design) -> None:
    first, second = accounts(2, [])
    design.transfer(first, second, 30)
    design.transfer(second, first, 5)
    expect("the balances after moving 30 one way and 5 back", (first.balance, second.balance), (75, 125))
    if max(first.lock.taken_at, second.lock.taken_at) >= min(first.lock.released_at, second.lock.released_at):
        raise Wrong("transfer() must hold source.lock and target.lock at the same time, and make no lock of its own")


def deadlocks(design: Design, size: int) -> bool:
    stuck: list[bool] = []
    ring = accounts(size, stuck)

    def pay(n: int) -> None:
        with suppress(Stuck):
            design.transfer(ring[n - 1], ring[n], 1)

    at_once(pay, range(size))
    return bool(stuck)


def measure(design: Design, size: int, claim: Claim) -> Readings:
    return {"deadlocks": sum(deadlocks(design, size) for _ in range(ROUNDS))}


WORKLOAD = Workload(
    about="taking two locks at once, as in a transfer between accounts",
    cue=r"(two|both) (\w+ )?(locks|mutexes)|lock (order\w*|hierarchy)|transfers?|(lock|take) the (source|sender|first)",
    interface=INTERFACE,
    data="threads, each paying the next in a ring",
    sizes=(2, 4, 8),
    metrics={"deadlock": Metric("deadlocks", f"the number of rounds, out of {ROUNDS}, that deadlocked")},
    check=check,
    measure=measure,
    reference=SimpleNamespace(transfer=in_order_of_id),
    reference_name="taking the locks in order of ID",
    reference_cue=r"order",
    assumes="a thread pauses for 1 ms after it takes a lock",
)
