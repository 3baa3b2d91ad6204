"""Holding many idle connections. Each reading is taken in a process of its own, since memory is not given back."""

import multiprocessing
import resource
import selectors
import socket
import sys
import threading
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong

INTERFACE = """\
def serve(connections, handle): connections is a list of open sockets; handle already exists
    handle(connection) waits for that connection's one message and answers it; call it once for each connection"""
RSS_UNIT_KB = 0.001 if sys.platform == "darwin" else 1.024
processes = multiprocessing.get_context("fork")


def in_one_thread(connections: list[socket.socket], handle: Callable[[Any], None]) -> None:
    selector = selectors.DefaultSelector()
    for connection in connections:
        selector.register(connection, selectors.EVENT_READ)
    while selector.get_map():
        for ready, _ in selector.select():
            handle(selector.unregister(ready.fileobj).fileobj)


def converse(design: Design, count: int, results: Any) -> None:
    clients, served = zip(*(socket.socketpair() for _ in range(count)), strict=True)
    arguments = (list(served), lambda connection: connection.send(connection.recv(1)))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    threading.Thread(target=design.serve, args=arguments, daemon=True).start()
    time.sleep(0.5)
    added_kb = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * RSS_UNIT_KB
    started = time.perf_counter()
    for client in reversed(clients):  # so that serving them one after another hangs
        client.send(b"?")
        client.recv(1)
    results.send({"resident_kb": max(added_kb, 1), "answer_us": (time.perf_counter() - started) * 1e6 / count})


def measure(design: Design, size: int, claim: Claim) -> Readings:
    ours, theirs = processes.Pipe()
    child = processes.Process(target=converse, args=(design, size, theirs), daemon=True)
    child.start()
    try:
        if not ours.poll(3):
            raise Wrong("the last connection got no answer while the others were idle")
        return dict(ours.recv())
    finally:
        child.kill()
        child.join()


def check(design: Design) -> None:
    measure(design, 4, "speed")


WORKLOAD = Workload(
    about="how a server handles many open connections, as with a thread for each",
    cue=r"threads? (per|for each) (connection|client|socket)|(connection|client|socket) its own thread|event.loop",
    interface=INTERFACE,
    data="idle connections",
    sizes=(10, 100, 400),  # two descriptors each, under the usual limit of 1,024
    metrics={
        "memory": Metric("resident_kb", "the resident memory added", " kB"),
        "speed": Metric("answer_us", "answering a message", " us"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(serve=in_one_thread),
    reference_name="one thread with a selector",
    reference_cue=r"event.loop|epoll|select|async",
)
