"""Lets a command change modes and times only in its own folders.

Landlock has no rule for a file's attributes, and seccomp cannot see a path. So the kernel hands each such call to a
guard, which stays outside the sandbox, finds the file, and makes the change itself if the file is the command's own.
"""

# ruff: noqa: PTH101, PTH115, PTH123

import _signal as signal  # type: ignore[import-not-found]
import _socket as socket
import _thread
import ctypes
import errno
import fcntl
import os
import struct
import sys

from . import kernel
from .kernel import IF_ANY_BIT, IF_EQUAL, Call, Rule, answer, argument, call, number_of, when

CHMOD, FCHMOD, FCHMODAT, FCHMODAT2, UTIMENSAT = (90, None), (91, 52), (268, 53), (452, 452), (280, 88)
CHOWNS: list[Call] = [(92, None), (93, 55), (94, None), (260, 54)]
OLD_UTIMES: list[Call] = [(132, None), (235, None), (261, None)]
# An access list is an extended attribute, and setting one changes the mode.
XATTRS: list[Call] = [(188, 5), (189, 6), (190, 7), (197, 14), (198, 15), (199, 16), (463, 463), (466, 466), (469, 469)]
IOCTL, FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR = (16, 29), 0x40086602, 0x401C5820
NEW_LISTENER, RECEIVE, SEND = 8, 0xC0502100, 0xC0182101
REQUEST, REPLY, TIMES_BYTES, PATH_MAX = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI"), 32, 4096
AT_FDCWD, AT_SYMLINK_NOFOLLOW = -100, 0x100
REFUSE = answer(errno.EPERM)
RULES: list[Rule] = [
    ([CHMOD, FCHMOD, FCHMODAT, FCHMODAT2, UTIMENSAT], [kernel.HAND_OVER]),
    (CHOWNS, [answer(0)]),  # succeeds and does nothing, since tar and cp insist
    (XATTRS, [answer(errno.ENOTSUP)]),
    (OLD_UTIMES, [REFUSE]),
    ([IOCTL], [argument(1), *when(IF_EQUAL, FS_IOC_SETFLAGS, REFUSE), *when(IF_EQUAL, FS_IOC_FSSETXATTR, REFUSE)]),
    ([kernel.SECCOMP], [argument(1), *when(IF_ANY_BIT, NEW_LISTENER, REFUSE)]),  # it would answer for us
]


def guard(folders: list[str]) -> None:
    """Forks, and returns only in the child. The parent is the child's guard, and ends as the child does."""
    folders = [os.path.realpath(folder) for folder in folders]
    call("prctl", kernel.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # many kernels show a process's memory only to ancestors
    ours, theirs = socket.socketpair()
    if not (command := os.fork()):
        listener = kernel.filter_calls(RULES, REFUSE, NEW_LISTENER)  # the kernel closes the child's copy at exec
        theirs.sendmsg([b"+"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", listener))])
        return
    theirs.close()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)  # the command gets these too, and may need time to end
    for _, _, passed in ours.recvmsg(1, socket.CMSG_LEN(struct.calcsize("i")))[1]:
        _thread.start_new_thread(serve, (int.from_bytes(passed, sys.byteorder), folders))
    os._exit(kernel.wait_for(command))


def memory_of(pid: int, address: int, size: int) -> bytes:
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)


def open_as(pid: int, descriptor: int, name_at: int, flags: int) -> int:
    """The file that this process means by a descriptor and the address of a name, which may be missing."""
    name = os.fsdecode(memory_of(pid, name_at, PATH_MAX).partition(b"\0")[0]) if name_at else ""
    descriptor = ctypes.c_int(descriptor).value
    start = f"/proc/{pid}/cwd" if descriptor == AT_FDCWD else f"/proc/{pid}/fd/{descriptor}"
    if not name:
        return os.open(start, os.O_PATH)
    if name.startswith("/proc/self/"):
        start, name = f"/proc/{pid}", name.removeprefix("/proc/self/")
    elif name.startswith("/"):
        start = f"/proc/{pid}/root"
    return os.open(f"{start}/{name}", os.O_PATH | (os.O_NOFOLLOW if flags & AT_SYMLINK_NOFOLLOW else 0))


def change(pid: int, number: int, arguments: list[int], folders: list[str]) -> None:
    descriptor, name_at, value, flags = arguments[:4]
    if number == number_of(CHMOD):
        descriptor, name_at, value, flags = AT_FDCWD, arguments[0], arguments[1], 0
    elif number == number_of(FCHMOD):
        name_at, value, flags = 0, arguments[1], 0
    elif number == number_of(FCHMODAT):
        flags = 0
    handle = open_as(pid, descriptor, name_at, flags)
    try:
        held = f"/proc/self/fd/{handle}"  # the same file from here on, whatever becomes of its name
        real = os.readlink(held)
        if not any(f"{real}/".startswith(f"{folder}/") for folder in folders):
            raise PermissionError(errno.EPERM, "outside the command's folders")
        if number == number_of(UTIMENSAT):
            times = memory_of(pid, value, TIMES_BYTES).ljust(TIMES_BYTES, b"\0") if value else None
            call("utimensat", AT_FDCWD, held.encode(), times, 0)
        else:
            os.chmod(held, value & 0o1777)  # never set-user-ID
    finally:
        os.close(handle)


def serve(listener: int, folders: list[str]) -> None:
    while True:  # until this process ends, with the command
        try:
            fcntl.ioctl(listener, RECEIVE, request := bytearray(REQUEST.size))
            request_id, pid, _, number, _, _, *arguments = REQUEST.unpack(request)
            failure = 0
            try:
                change(pid, number, arguments, folders)
            except OSError as error:
                failure = error.errno or errno.EPERM
            except OverflowError:
                failure = errno.EFAULT
            fcntl.ioctl(listener, SEND, REPLY.pack(request_id, 0, -failure, 0))
        except OSError:  # the caller has died meanwhile
            continue
