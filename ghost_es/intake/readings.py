"""Gets each file's reading at the least cost: from the cache, or else by parsing, on every core if there is much.

`document` is imported only when something has to be parsed, which keeps a rescan quick.
"""

import hashlib
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from itertools import cycle
from pathlib import Path
from typing import IO

import msgspec
from msgspec.structs import replace

from ghost_es.core import secrets
from ghost_es.core.errors import Fault
from ghost_es.core.progress import Advance
from ghost_es.intake.corpus import File
from ghost_es.intake.digests import Digests, after_an_edit
from ghost_es.intake.source import Reading, Source, Unreadable, as_text
from ghost_es.storage.files import write_atomically

CACHE_NAME = "intake.msgpack"
SEAL_BYTES = 32
BYTES_PER_WORKER = 1_000_000  # about half a second of parsing, which is what it costs to start a process
# Not multiprocessing: forking is unsafe if the caller has threads, and its other ways run the caller's script again.
WORKER = """\
import pickle, signal, sys
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
sys.path[:], files = pickle.load(sys.stdin.buffer)
from ghost_es.intake.readings import read_file
for file in files:
    pickle.dump(read_file(file), sys.stdout.buffer)
    sys.stdout.flush()
"""


class Stored(msgspec.Struct):
    readings: dict[bytes, Reading] = {}  # by Source.fingerprint, so that none can go stale
    first_commits: dict[str, str] = {}  # by File.source


class Cache:
    """`before` is what the last scan left. `after` is what this one has used, and is all that it will leave."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.before, self.after = Stored(), Stored()
        with suppress(OSError, msgspec.DecodeError):
            stored = memoryview((folder / CACHE_NAME).read_bytes() if folder else b"")
            if stored and stored[:SEAL_BYTES] == _seal(stored[SEAL_BYTES:]):
                self.before = msgspec.msgpack.decode(stored[SEAL_BYTES:], type=Stored)

    def keep(self, fingerprint: bytes, reading: Reading) -> Reading:
        self.after.readings[fingerprint] = replace(reading, candidates=())
        return self.after.readings[fingerprint]

    def save(self) -> None:
        """A cache that cannot be written costs time and nothing else, so failure is silent."""
        if self._folder and self.after != self.before:
            payload = msgspec.msgpack.encode(self.after)
            with suppress(OSError):
                write_atomically(self._folder / CACHE_NAME, _seal(payload) + payload)


def _seal(payload: bytes | memoryview) -> bytes:
    """One check for two things: that the file is whole, and that today's rules wrote it."""
    seal = hashlib.sha256(rules_version())
    seal.update(payload)
    return seal.digest()


@cache
def rules_version() -> bytes:
    folders = (Path(__file__).parent, Path(secrets.__file__).parent)
    code = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    libraries = ("markdown-it-py", "docutils", "chardet", "kingfisher-secret-scanner")
    return hashlib.sha256(b"".join(code + [version(name).encode() for name in libraries])).digest()


def read_all(
    files: Sequence[File], cache: Cache, digests: Digests, on_progress: Advance
) -> tuple[dict[File, Reading], dict[str, list[str]]]:
    """The readings, and for each source that was edited after a model read it, the titles that it has lost."""
    readings, changed, once_read = {}, {}, digests.by_document
    new: dict[File, int] = {}  # with their sizes
    for file in files:
        try:
            source = file.load()
        except Unreadable as error:
            readings[file] = Reading(failure=str(error))
            continue
        if digest := digests.of(source):
            readings[file] = _read_digest(digest, source.name, cache)
        elif file.path in once_read:
            _, readings[file] = read_file(file)  # afresh, since the cache keeps no winners
            if not readings[file].failure:
                earlier = _read_digest(once_read[file.path], source.name, cache)
                readings[file], changed[file.source] = after_an_edit(earlier, readings[file], as_text(source.content))
        elif reading := cache.before.readings.get(fingerprint := source.fingerprint()):
            readings[file] = cache.after.readings[fingerprint] = reading
        else:
            new[file] = len(source.content)

    for file, (fingerprint, reading) in zip(new, _read_files([*new], sum(new.values())), strict=True):
        readings[file] = cache.keep(fingerprint, reading) if fingerprint else reading
        on_progress(len(readings), len(files))
    if not new:
        on_progress(len(files), len(files))
    return readings, changed


def _read_digest(path: Path, document_name: str, cache: Cache) -> Reading:
    try:
        digest = replace(Source.load(path), name=document_name)
    except Unreadable as error:
        return Reading(failure=f"its digest, {path}: {error}")
    if not (reading := cache.before.readings.get(digest.fingerprint())):
        from ghost_es.intake.document import read_digest

        reading = read_digest(digest)
    cache.keep(digest.fingerprint(), reading)
    return Reading(failure=f"its digest, {path}: {reading.failure}") if reading.failure else reading


def read_file(file: File) -> tuple[bytes, Reading]:
    """The reading, and the fingerprint of the bytes that it came from, if there were any."""
    from ghost_es.intake.document import read

    try:
        source = file.load()
    except Unreadable as error:
        return b"", Reading(failure=str(error))
    return source.fingerprint(), read(source)


def _read_files(files: Sequence[File], total_bytes: int) -> Iterator[tuple[bytes, Reading]]:
    workers = min(_cores(), len(files), total_bytes // BYTES_PER_WORKER)
    if workers < 2:
        yield from map(read_file, files)
        return
    with ExitStack() as running:
        answers = [running.enter_context(_worker(files[first::workers])) for first in range(workers)]
        for file, answer in zip(files, cycle(answers)):
            try:
                yield pickle.load(answer)
            except (EOFError, pickle.UnpicklingError):
                raise Fault(f"The process that was reading {file.path} died.\nRun this again, or exclude it.") from None


@contextmanager
def _worker(files: Sequence[File]) -> Iterator[IO[bytes]]:
    """It has a session of its own, since Ctrl-C is the parent's to handle."""
    with tempfile.TemporaryFile() as task:
        pickle.dump((sys.path, files), task)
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
