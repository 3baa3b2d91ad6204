"""Work that every run would repeat, done once or more cheaply. docs/testing.md says which tests go without."""

import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import chardet
import jinja2

from ghost_es.adapters.processes import supervise
from ghost_es.core import secrets, text
from ghost_es.ports.sandbox import Finished

SHORTEST_UNSUPERVISED_TIMEOUT_S = 30  # a test that sets a shorter one means it to be reached


def remembering(function, key):
    results = {}

    def remembered(*arguments, **options):
        if (asked := key(*arguments, **options)) not in results:
            results[asked] = function(*arguments, **options)
        return results[asked]

    return remembered


# These are pure, and are given the same few documents, prompts and templates by hundreds of tests.
secrets.redact = text.redact = lru_cache(maxsize=4096)(secrets.redact)
chardet.detect = remembering(chardet.detect, lambda content, **options: (content, repr(options)))
jinja2.Environment.compile = remembering(
    jinja2.Environment.compile,
    lambda environment, source, name=None, filename=None, **_: (source, filename or environment),
)


def unsupervised(argv, **options):
    """Runs a command that ends by itself, without the interpreter that the supervisor takes to start."""
    if options["timeout_s"] < SHORTEST_UNSUPERVISED_TIMEOUT_S:
        return supervise(argv, **options)
    return _to_its_end(argv, **options)


def in_bubblewrap_alone(argv, **options):
    """The product's own bwrap command, without the interpreters that start before it and inside it."""
    from ghost_es.adapters.sandbox.runner import LAUNCHER

    if options["timeout_s"] < SHORTEST_UNSUPERVISED_TIMEOUT_S:
        return supervise(argv, **options)
    bwrap, launcher = [Path(word[:255]).name for word in argv].index("bwrap"), argv.index(LAUNCHER)
    (started,) = options["pass_fds"]
    os.write(started, b"+")
    # The launcher is: python -I -S -c LAUNCHER STARTED
    return _to_its_end([*argv[bwrap : launcher - 4], *argv[launcher + 2 :]], **options)


def _to_its_end(argv, *, cwd, env, stdin, stderr, max_output_bytes, watch=lambda piece: True, **_):
    output = b""
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=errors if stderr == subprocess.PIPE else stderr,
            start_new_session=True,
        ) as process,
    ):
        try:
            while piece := process.stdout.read1():
                output += piece
                assert watch(piece) and len(output) <= max_output_bytes, (
                    "To stop a command, mark the test `supervised`."
                )
            process.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        errors.seek(0)
        return Finished(process.returncode, output, None, errors.read())
