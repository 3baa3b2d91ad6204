"""A script: confines itself with Landlock, then becomes the command. Usage: RULES_JSON COMMAND...

It runs outside the package, with the standard library alone. Landlock's network rules depend on the kernel's version,
so a seccomp filter refuses new sockets instead: that covers TCP, UDP and Unix sockets on every version.
"""

import ctypes
import errno
import json
import os
import stat
import struct
import sys

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ABI_REFER, ABI_TRUNCATE, ABI_IOCTL, ABI_SCOPES = 2, 3, 5, 6
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
REFER, TRUNCATE, IOCTL = 1 << 13, 1 << 14, 1 << 15
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL
SCOPE_SOCKETS_AND_SIGNALS = 3
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 22, 38
IO_URING_SETUP, X32_CALLS = 425, 0x40000000
ARCH_AND_SOCKET_CALL = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    result = getattr(libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


def abi_version() -> int:
    return call("syscall", CREATE_RULESET, None, 0, 1)


def restrict_files(read: list[str], write: list[str]) -> None:
    abi = abi_version()
    handled = REFER - 1
    for since, right in ((ABI_REFER, REFER), (ABI_TRUNCATE, TRUNCATE), (ABI_IOCTL, IOCTL)):
        handled |= right if abi >= since else 0
    attributes = struct.pack("QQQ", handled, 0, SCOPE_SOCKETS_AND_SIGNALS if abi >= ABI_SCOPES else 0)
    ruleset = call("syscall", CREATE_RULESET, attributes, len(attributes), 0)
    for paths, rights in ((read, EXECUTE | READ_FILE | READ_DIR), (write, handled)):
        for path in paths:
            try:
                handle = os.open(path, os.O_PATH)
            except (FileNotFoundError, PermissionError):
                continue
            allowed = rights if stat.S_ISDIR(os.fstat(handle).st_mode) else rights & FILE_RIGHTS
            call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, handle), 0)
            os.close(handle)
    call("syscall", RESTRICT_SELF, ruleset, 0)


def refuse_sockets() -> None:
    architecture, socket_call = ARCH_AND_SOCKET_CALL[os.uname().machine]
    load, if_equal, if_at_least, answer = 0x20, 0x15, 0x35, 0x06
    program = [  # (operation, skip if true, skip if false, operand)
        (load, 0, 0, 4),
        (if_equal, 0, 5, architecture),
        (load, 0, 0, 0),
        (if_at_least, 3, 0, X32_CALLS),
        (if_equal, 2, 0, socket_call),
        (if_equal, 1, 0, IO_URING_SETUP),
        (answer, 0, 0, 0x7FFF0000),  # allow
        (answer, 0, 0, 0x00050000 | errno.EACCES),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    call("prctl", PR_SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)


def drop_capabilities() -> None:
    version_3 = 0x20080522
    call("capset", struct.pack("Ii", version_3, 0), bytes(24))


if __name__ == "__main__":
    try:
        call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        restrict_files(**json.loads(sys.argv[1]))
        refuse_sockets()
        drop_capabilities()
        os.execvp(sys.argv[2], sys.argv[2:])
    except (OSError, AttributeError, KeyError) as error:
        sys.exit(f"warden: cannot start {sys.argv[2]} under Landlock: {error}")
