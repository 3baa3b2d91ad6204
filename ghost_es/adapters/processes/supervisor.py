"""A script: runs a command under limits, and leaves no process behind. Usage: LIFELINE_FD LIMITS COMMAND...

The lifeline is a pipe from ghost-es. When it closes, on purpose or because ghost-es was killed, the command is stopped.
Every command waits for it to start, so it does without signal, threading and contextlib, which would double that wait.
"""

# ruff: noqa: PTH208, SIM105

import _signal as signal  # type: ignore[import-not-found]
import _thread
import ctypes
import os
import resource
import sys
import time

PR_SET_CHILD_SUBREAPER = 36
GRACE_S = 2


def start(command: list[str], limits: dict[str, int]) -> int:
    if child := os.fork():
        return child
    try:
        os.setsid()
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        for name, limit in limits.items():
            try:
                resource.setrlimit(getattr(resource, name), (limit, limit))
            except ValueError:  # the machine's own limit is lower already
                continue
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


def main() -> int:
    lifeline = int(sys.argv[1])
    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    child = start(sys.argv[3:], {name: int(most) for name, most in (limit.split("=") for limit in sys.argv[2].split())})
    os.closerange(3, lifeline)  # what was passed on is the command's alone
    os.closerange(lifeline + 1, 1024)
    for stop in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(stop, lambda *_: None)  # ghost-es gets these too, and cuts the lifeline
    _thread.start_new_thread(stop_when_cut, (lifeline, child))
    while (ended := os.wait())[0] != child:
        pass
    kill(-child, signal.SIGKILL)
    if sys.platform == "linux":
        reap_orphans()
    code = os.waitstatus_to_exitcode(ended[1])
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    os._exit(main())
