"""What a process gives up before it becomes the command: being root, and under Landlock, files and sockets."""

# ruff: noqa: PTH123

import ctypes
import errno
import os
import stat
import struct
from _socket import AF_INET, AF_UNIX, IPPROTO_TCP, SOCK_SEQPACKET, SOCK_STREAM

from . import kernel
from .kernel import ALLOW, IF_ANY_BIT, IF_EQUAL, MASK, Rule, argument, call, unless, when

NOBODY = 65534
CLONE_NEWUSER = 0x10000000
PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP = 28, 4
PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE = 47, 2
CAP_DAC_OVERRIDE, CAPABILITY_VERSION_3 = 1, 0x20080522
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ABI_REFER, ABI_TRUNCATE, ABI_PORTS, ABI_IOCTL, ABI_SCOPES = 2, 3, 4, 5, 6
BIND_TCP, CONNECT_TCP = 1, 2
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
REFER, TRUNCATE, IOCTL = 1 << 13, 1 << 14, 1 << 15
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL
SCOPE_SOCKETS_AND_SIGNALS = 3
SOCKET, SOCKETPAIR, SENDTO, SENDMMSG, SENDMSG = (41, 198), (53, 199), (44, 206), (307, 269), (46, 211)
MSG_FASTOPEN = 0x20000000


def leave_root() -> None:
    """The interpreter and the home often lie under /root, so the command must still be able to open root's files."""
    if os.geteuid() == 0:
        try:
            enter_a_user_namespace()
        except OSError:
            change_user()


def enter_a_user_namespace() -> None:
    """Root's files then appear as nobody's."""
    group = os.getegid()
    call("unshare", CLONE_NEWUSER)
    for name, text in (("setgroups", "deny"), ("uid_map", f"{NOBODY} 0 1"), ("gid_map", f"{NOBODY} {group} 1")):
        with open(f"/proc/self/{name}", "w") as file:
            file.write(text)
    set_capabilities(0, 0, 0)  # an exec would drop them, but the guard of attributes makes none


def change_user() -> None:
    """For a container that forbids user namespaces. It keeps the one capability that opens another user's files."""
    for own in (".", os.environ["HOME"]):
        os.chown(own, NOBODY, NOBODY)
    call("prctl", PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP, 0, 0, 0)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    kept = 1 << CAP_DAC_OVERRIDE
    set_capabilities(kept, kept, kept)
    call("prctl", PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0)


def set_capabilities(effective: int, permitted: int, inheritable: int) -> None:
    sets = struct.pack("6I", effective, permitted, inheritable, 0, 0, 0)
    call("capset", struct.pack("Ii", CAPABILITY_VERSION_3, 0), sets)


def landlock_abi() -> int:
    return call("syscall", CREATE_RULESET, None, 0, 1)


def enter_landlock(read: list[str], write: list[str], network: str | int) -> None:
    """The network is "none", "open", or the one port that may be reached."""
    refuse_sockets(network)  # first, since it gives up new privileges, as Landlock requires
    abi = landlock_abi()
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
    drop_capabilities()


def refuse_sockets(network: str | int) -> None:
    """Landlock's rules cover only TCP, and only on newer kernels, so every kind that is not needed is refused here."""
    refuse = kernel.answer(errno.EACCES)
    kind = [argument(1), (MASK, 0, 0, 0xF)]
    is_stream = unless(IF_EQUAL, SOCK_STREAM, refuse)
    # One of a pair of datagram sockets could send to any socket file on the machine.
    rules: list[Rule] = [([SOCKETPAIR], [*kind, *when(IF_EQUAL, SOCK_SEQPACKET, ALLOW), *is_stream])]
    if network == "open":
        rules.append(([SOCKET], [argument(0), *when(IF_EQUAL, AF_UNIX, refuse)]))
    elif network == "none":
        rules.append(([SOCKET], [refuse]))
    else:
        is_tcp = [argument(2), *when(IF_EQUAL, 0, ALLOW), *unless(IF_EQUAL, IPPROTO_TCP, refuse)]
        rules.append(([SOCKET], [argument(0), *unless(IF_EQUAL, AF_INET, refuse), *kind, *is_stream, *is_tcp]))
        for sender, flags in ((SENDTO, 3), (SENDMMSG, 3), (SENDMSG, 2)):  # Fast Open connects unseen by Landlock
            rules.append(([sender], [argument(flags), *when(IF_ANY_BIT, MSG_FASTOPEN, refuse)]))
    kernel.filter_calls(rules, refuse)


def drop_capabilities() -> None:
    """All but the one that change_user may have kept, which opens no file that Landlock's rules do not list."""
    held = ctypes.create_string_buffer(24)
    call("capget", struct.pack("Ii", CAPABILITY_VERSION_3, 0), ctypes.addressof(held))
    set_capabilities(*(word & 1 << CAP_DAC_OVERRIDE for word in struct.unpack_from("3I", held)))
