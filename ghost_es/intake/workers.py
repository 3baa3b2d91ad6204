"""Reads the files that the cache does not have, on every core if there is enough to repay starting them."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path
from typing import IO

from ghost_es.core.errors import Fault
from ghost_es.intake.source import Reading, Source, Unreadable

BYTES_PER_WORKER = 1_000_000  # about half a second of parsing, which is what it costs to start a process
# Not multiprocessing: forking is unsafe if the caller has threads, and its other ways run the caller's script again.
WORKER = """\
import pickle, signal, sys
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
sys.path[:], paths = pickle.load(sys.stdin.buffer)
from ghost_es.intake.workers import read_file
for path in paths:
    pickle.dump(read_file(path), sys.stdout.buffer)
    sys.stdout.flush()
"""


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
    with ExitStack() as running:
        answers = [running.enter_context(_worker(paths[first::workers])) for first in range(workers)]
        for path, answer in zip(paths, cycle(answers)):
            try:
                yield pickle.load(answer)
            except (EOFError, pickle.UnpicklingError):
                raise Fault(f"The process that was reading {path} died.\nRun this again, or exclude it.") from None


@contextmanager
def _worker(paths: Sequence[Path]) -> Iterator[IO[bytes]]:
    """It has a session of its own, since Ctrl-C is the parent's to handle."""
    with tempfile.TemporaryFile() as task:
        pickle.dump((sys.path, paths), task)
        task.seek(0)
        argv = [sys.executable, "-P", "-c", WORKER]
        with subprocess.Popen(argv, stdin=task, stdout=subprocess.PIPE, start_new_session=True) as worker:
            assert worker.stdout
            try:
                yield worker.stdout
            finally:
                worker.kill()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
