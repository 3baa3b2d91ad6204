"""A script: confines itself with Landlock, then becomes the command. Usage: RULES_JSON COMMAND...

It runs outside the package, with the standard library alone. Landlock's network rules cover only TCP, and only on newer
kernels, so a seccomp filter refuses every kind of socket that the access does not need.
"""

import ctypes
import errno
import json
import os
import stat
import struct
import sys

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ABI_REFER, ABI_TRUNCATE, ABI_PORTS, ABI_IOCTL, ABI_SCOPES = 2, 3, 4, 5, 6
BIND_TCP, CONNECT_TCP = 1, 2
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
REFER, TRUNCATE, IOCTL = 1 << 13, 1 << 14, 1 << 15
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL
SCOPE_SOCKETS_AND_SIGNALS = 3
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 22, 38
CAP_DAC_OVERRIDE, CAPABILITY_VERSION_3 = 1, 0x20080522
IO_URING_SETUP, X32_CALLS = 425, 0x40000000
AF_UNIX, AF_INET, SOCK_STREAM, SOCK_SEQPACKET, IPPROTO_TCP, MSG_FASTOPEN = 1, 2, 1, 5, 6, 0x20000000
# The architecture, then socket, socketpair, sendto, sendmmsg and sendmsg.
CALLS = {"x86_64": (0xC000003E, 41, 53, 44, 307, 46), "aarch64": (0xC00000B7, 198, 199, 206, 269, 211)}

Step = tuple[int, int, int, int]

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    result = getattr(libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


def abi_version() -> int:
    return call("syscall", CREATE_RULESET, None, 0, 1)


def restrict(read: list[str], write: list[str], network: str | int) -> None:
    abi = abi_version()
    handled = REFER - 1
    for since, right in ((ABI_REFER, REFER), (ABI_TRUNCATE, TRUNCATE), (ABI_IOCTL, IOCTL)):
        handled |= right if abi >= since else 0
    ports = BIND_TCP | CONNECT_TCP if isinstance(network, int) else 0
    attributes = struct.pack("QQQ", handled, ports, SCOPE_SOCKETS_AND_SIGNALS if abi >= ABI_SCOPES else 0)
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
    if ports:
        call("syscall", ADD_RULE, ruleset, 2, struct.pack("QQ", CONNECT_TCP, network), 0)
    call("syscall", RESTRICT_SELF, ruleset, 0)


def refuse_sockets(network: str | int) -> None:
    architecture, socket, socketpair, sendto, sendmmsg, sendmsg = CALLS[os.uname().machine]
    load, mask, if_equal, if_at_least, if_any_bit, answer = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
    # Each step is (operation, skip if true, skip if false, operand).
    allow, refuse = (answer, 0, 0, 0x7FFF0000), (answer, 0, 0, 0x00050000 | errno.EACCES)

    def argument(number: int) -> Step:
        return (load, 0, 0, 16 + 8 * number)

    def refuse_if(test: int, operand: int) -> list[Step]:
        return [(test, 0, 1, operand), refuse]

    def require(operand: int) -> list[Step]:
        return [(if_equal, 1, 0, operand), refuse]

    def on_call(number: int, *steps: Step) -> list[Step]:
        return [(if_equal, 0, len(steps) + 1, number), *steps, allow]

    program = [(load, 0, 0, 4), *require(architecture), (load, 0, 0, 0)]
    program += [*refuse_if(if_at_least, X32_CALLS), *refuse_if(if_equal, IO_URING_SETUP)]
    kind = [argument(1), (mask, 0, 0, 0xF)]
    # One of a pair of datagram sockets could send to any socket file on the machine.
    program += on_call(socketpair, *kind, (if_equal, 2, 0, SOCK_SEQPACKET), *require(SOCK_STREAM))
    if network == "open":
        program += on_call(socket, argument(0), *refuse_if(if_equal, AF_UNIX))
    elif network == "none":
        program += refuse_if(if_equal, socket)
    else:
        is_stream = [*kind, *require(SOCK_STREAM)]
        is_tcp = [argument(2), (if_equal, 2, 0, 0), *require(IPPROTO_TCP)]
        program += on_call(socket, argument(0), *require(AF_INET), *is_stream, *is_tcp)
        for sender, flags in ((sendto, 3), (sendmmsg, 3), (sendmsg, 2)):  # Fast Open connects unseen by Landlock
            program += on_call(sender, argument(flags), *refuse_if(if_any_bit, MSG_FASTOPEN))
    program.append(allow)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    call("prctl", PR_SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)


def drop_capabilities() -> None:
    """All but the one that leave_root.py may have kept, which opens no file that the rules do not list."""
    header, held = struct.pack("Ii", CAPABILITY_VERSION_3, 0), ctypes.create_string_buffer(24)
    call("capget", header, ctypes.addressof(held))
    kept = [word & 1 << CAP_DAC_OVERRIDE for word in struct.unpack_from("3I", held)]
    call("capset", header, struct.pack("6I", *kept, 0, 0, 0))


if __name__ == "__main__":
    try:
        call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        restrict(**(rules := json.loads(sys.argv[1])))
        refuse_sockets(rules["network"])
        drop_capabilities()
        os.execvp(sys.argv[2], sys.argv[2:])
    except (OSError, AttributeError, KeyError) as error:
        sys.exit(f"Landlock cannot be used: {error}")
