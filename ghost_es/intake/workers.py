"""Reads the files that the cache does not have, on every core if there is enough to repay starting them."""

import os
import signal
from collections.abc import Iterator, Sequence
from pathlib import Path

from ghost_es.intake.reading import Reading, Unreadable
from ghost_es.intake.source import Source

BYTES_PER_WORKER = 1_000_000  # about half a second of parsing, which is what it costs to start a process
FILES_PER_TASK = 4


def read_file(path: Path) -> tuple[bytes | None, Reading]:
    """The reading, and the fingerprint of the bytes that it came from, if there were any."""
    from ghost_es.intake.document import read

    try:
        source = Source.load(path)
    except Unreadable as error:
        return None, Reading(failure=str(error))
    return source.fingerprint(), read(source)


def read_files(paths: Sequence[Path], total_bytes: int) -> Iterator[tuple[bytes | None, Reading]]:
    workers = min(_cores(), len(paths), total_bytes // BYTES_PER_WORKER)
    if workers < 2:
        yield from map(read_file, paths)
        return

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawned, because the caller may have threads. Ctrl-C is the parent's to handle.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(read_file, paths, chunksize=FILES_PER_TASK)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
