"""What Python does not offer: calls to the C library, and seccomp filters."""

import ctypes
import os
import struct

Call = tuple[int, int | None]  # its number on x86-64 and on Arm64
Step = tuple[int, int, int, int]  # operation, skip if true, skip if false, operand
Rule = tuple[list[Call], list[Step]]  # those calls are allowed, unless one of the steps answers first

SECCOMP, IO_URING_SETUP = (317, 277), (425, 425)
ARCHITECTURES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}  # as seccomp names it, and its place in a Call
X32_CALLS = 0x40000000
PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS, SET_MODE_FILTER = 36, 38, 1
LOAD, MASK, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, ANSWER = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
LOAD_NUMBER, LOAD_ARCHITECTURE = (LOAD, 0, 0, 0), (LOAD, 0, 0, 4)
ALLOW, HAND_OVER = (ANSWER, 0, 0, 0x7FFF0000), (ANSWER, 0, 0, 0x7FC00000)

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    result = getattr(libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


def wait_for(child: int) -> int:
    """Returns its exit code, or a signal as a shell reports it. Any orphan that ends meanwhile is reaped."""
    while (ended := os.wait())[0] != child:
        pass
    code = os.waitstatus_to_exitcode(ended[1])
    return code if code >= 0 else 128 - code


def number_of(system_call: Call) -> int | None:
    return system_call[ARCHITECTURES[os.uname().machine][1]]


def argument(place: int) -> Step:
    return (LOAD, 0, 0, 16 + 8 * place)


def answer(error: int) -> Step:
    return (ANSWER, 0, 0, 0x00050000 | error)


def when(test: int, operand: int, step: Step) -> list[Step]:
    return [(test, 0, 1, operand), step]


def unless(test: int, operand: int, step: Step) -> list[Step]:
    return [(test, 1, 0, operand), step]


def filter_calls(rules: list[Rule], refuse: Step, flags: int = 0) -> int:
    """Also refuses each way round the rules: io_uring, and the calls of another architecture."""
    program = [LOAD_ARCHITECTURE, *unless(IF_EQUAL, ARCHITECTURES[os.uname().machine][0], refuse)]
    program += [LOAD_NUMBER, *when(IF_AT_LEAST, X32_CALLS, refuse)]
    no_io_uring: Rule = ([IO_URING_SETUP], [refuse])
    for calls, steps in [*rules, no_io_uring]:
        for number in filter(None, map(number_of, calls)):
            program += [(IF_EQUAL, 0, len(steps) + 1, number), *steps, ALLOW]
    program.append(ALLOW)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    described = struct.pack("HP", len(program), ctypes.addressof(code))
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    return call("syscall", number_of(SECCOMP), SET_MODE_FILTER, flags, described)
