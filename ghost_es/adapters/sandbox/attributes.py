"""A script: runs a command that can change modes and times only in its own folders. Usage: WORKDIR SCRATCH COMMAND...

Landlock has no rule for a file's attributes, and seccomp cannot see a path. So the kernel hands each such call to this
process, which stays outside the sandbox, finds the file, and makes the change itself if the file is the command's own.
It runs outside the package, and every command waits for it to start, so it imports only what loads at once.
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

Call = tuple[int, int | None]
Step = tuple[int, int, int, int]

# Each call's number on x86-64 and on Arm64.
CHMOD, FCHMOD, FCHMODAT, FCHMODAT2, UTIMENSAT = (90, None), (91, 52), (268, 53), (452, 452), (280, 88)
IOCTL, SECCOMP, IO_URING_SETUP = (16, 29), (317, 277), (425, 425)
CHOWNS: list[Call] = [(92, None), (93, 55), (94, None), (260, 54)]
OLD_UTIMES: list[Call] = [(132, None), (235, None), (261, None)]
# An access list is an extended attribute, and setting one changes the mode.
XATTRS: list[Call] = [(188, 5), (189, 6), (190, 7), (197, 14), (198, 15), (199, 16), (463, 463), (466, 466), (469, 469)]
ARCHITECTURES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}  # as seccomp names it, and its place above
X32_CALLS = 0x40000000
FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR = 0x40086602, 0x401C5820
PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 36, 38
SET_MODE_FILTER, NEW_LISTENER = 1, 8
ALLOW, HAND_OVER, ANSWER_WITH = 0x7FFF0000, 0x7FC00000, 0x00050000
RECEIVE, SEND = 0xC0502100, 0xC0182101
REQUEST, REPLY, TIMES_BYTES, PATH_MAX = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI"), 32, 4096
AT_FDCWD, AT_SYMLINK_NOFOLLOW = -100, 0x100

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    result = getattr(libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


def number_of(system_call: Call) -> int | None:
    return system_call[ARCHITECTURES[os.uname().machine][1]]


def hand_calls_over() -> int:
    """Returns the descriptor on which they arrive."""
    load, if_equal, if_at_least, if_any_bit, answer = 0x20, 0x15, 0x35, 0x45, 0x06
    # Each step is (operation, skip if true, skip if false, operand).
    allow, refuse = (answer, 0, 0, ALLOW), (answer, 0, 0, ANSWER_WITH | errno.EPERM)
    second_argument = (load, 0, 0, 24)
    rules: list[tuple[list[Call], list[Step]]] = [
        ([CHMOD, FCHMOD, FCHMODAT, FCHMODAT2, UTIMENSAT], [(answer, 0, 0, HAND_OVER)]),
        (CHOWNS, [(answer, 0, 0, ANSWER_WITH | 0)]),  # succeeds and does nothing, since tar and cp insist
        (XATTRS, [(answer, 0, 0, ANSWER_WITH | errno.ENOTSUP)]),
        ([*OLD_UTIMES, IO_URING_SETUP], [refuse]),
        (
            [IOCTL],
            [second_argument, (if_equal, 1, 0, FS_IOC_SETFLAGS), (if_equal, 0, 1, FS_IOC_FSSETXATTR), refuse, allow],
        ),
        ([SECCOMP], [second_argument, (if_any_bit, 0, 1, NEW_LISTENER), refuse, allow]),  # it would answer for us
    ]
    program = [(load, 0, 0, 4), (if_equal, 1, 0, ARCHITECTURES[os.uname().machine][0]), refuse]
    program += [(load, 0, 0, 0), (if_at_least, 0, 1, X32_CALLS), refuse]
    for calls, steps in rules:
        for number in filter(None, map(number_of, calls)):
            program += [(if_equal, 0, len(steps), number), *steps]
    program.append(allow)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    described = struct.pack("HP", len(program), ctypes.addressof(code))
    return call("syscall", number_of(SECCOMP), SET_MODE_FILTER, NEW_LISTENER, described)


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


def run(argv: list[str], folders: list[str]) -> int:
    call("prctl", PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # many kernels show a process's memory only to its ancestors
    ours, theirs = socket.socketpair()
    if not (command := os.fork()):
        passed = struct.pack("i", hand_calls_over())  # the kernel closes the child's copy at exec
        theirs.sendmsg([b"+"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, passed)])
        os.execvp(argv[0], argv)
    theirs.close()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)  # the command gets these too, and may need time to end
    for _, _, passed in ours.recvmsg(1, socket.CMSG_LEN(struct.calcsize("i")))[1]:
        _thread.start_new_thread(serve, (int.from_bytes(passed, sys.byteorder), folders))
    while (ended := os.wait())[0] != command:
        pass
    code = os.waitstatus_to_exitcode(ended[1])
    return code if code >= 0 else 128 - code  # as a shell reports a signal


if __name__ == "__main__":
    try:
        os._exit(run(sys.argv[3:], [os.path.realpath(folder) for folder in sys.argv[1:3]]))
    except (OSError, AttributeError, KeyError) as error:
        sys.exit(f"the modes of files cannot be guarded: {error}")
