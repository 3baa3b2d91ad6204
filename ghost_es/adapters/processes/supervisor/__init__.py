"""A process of its own, which restrains a command, starts it, and leaves no process behind.

The lifeline is a pipe from ghost-es. When it closes, on purpose or because ghost-es was killed, the command is stopped.
Every command waits for this to start. So it is imported apart from ghost_es, and does without signal, threading,
contextlib and typing, which would double that wait.
"""

# ruff: noqa: PTH208, SIM105

import _signal as signal  # type: ignore[import-not-found]
import _thread
import os
import resource
import sys
import time

from . import attributes, kernel, rights

GRACE_S = 2
# Each restraint that can be asked for, and what is said if it fails.
RESTRAINTS = {
    "leave_root": (rights.leave_root, "a ghost never runs as root, so run ghost-es as an ordinary user"),
    "guard_attributes": (attributes.guard, "the modes of files cannot be guarded"),
    "landlock": (rights.enter_landlock, "Landlock cannot be used"),
}


def main(lifeline: int, limits: dict[str, int], restraints: dict[str, dict[str, object]]) -> None:
    if sys.platform == "linux":
        kernel.libc.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if not (child := os.fork()):
        os.close(lifeline)
        os.setsid()
        restrain(limits, restraints)
        become(sys.argv[1:])
    os.closerange(3, lifeline)  # what was passed on is the command's alone
    os.closerange(lifeline + 1, 1024)
    for stop in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(stop, lambda *_: None)  # ghost-es gets these too, and cuts the lifeline
    _thread.start_new_thread(stop_when_cut, (lifeline, child))
    code = kernel.wait_for(child)
    kill(-child, signal.SIGKILL)
    if sys.platform == "linux":
        reap_orphans()
    os._exit(code)


def restrain(limits: dict[str, int], restraints: dict[str, dict[str, object]]) -> None:
    for name, limit in limits.items():
        try:
            resource.setrlimit(getattr(resource, name), (limit, limit))
        except ValueError:  # the machine's own limit is lower already
            continue
    for name, arguments in restraints.items():
        apply, failure = RESTRAINTS[name]
        try:
            apply(**arguments)  # type: ignore[operator]
        except (OSError, AttributeError, KeyError) as error:
            sys.exit(f"{failure}: {error}")


def become(command: list[str]) -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"cannot start {command[0]}: {error.strerror}", file=sys.stderr, flush=True)
    os._exit(127)


def stop_when_cut(lifeline: int, child: int) -> None:
    os.read(lifeline, 1)
    kill(-child, signal.SIGTERM)
    time.sleep(GRACE_S)
    kill(child, signal.SIGKILL)


def kill(process: int, how: int) -> None:
    try:
        os.kill(process, how)
    except (ProcessLookupError, PermissionError):
        pass


def children() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit() and is_a_child(int(name))]


def is_a_child(process: int) -> bool:
    try:
        os.waitid(os.P_PID, process, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def reap_orphans() -> None:
    """As a subreaper we inherit each orphan, even one that left its session, and then that one's orphans."""
    while orphans := children():
        for orphan in orphans:
            kill(orphan, signal.SIGKILL)
        for orphan in orphans:
            os.waitpid(orphan, 0)
