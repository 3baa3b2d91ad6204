"""A script: stops being root, then becomes the command. Usage: COMMAND...

The interpreter and the home often lie under /root, so the command must still be able to open root's files. Which files
it may open at all is the sandbox's business.
"""

import ctypes
import os
import struct
import sys
from pathlib import Path

NOBODY = 65534
CLONE_NEWUSER = 0x10000000
PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP = 28, 4
PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE = 47, 2
CAP_DAC_OVERRIDE, CAPABILITY_VERSION_3 = 1, 0x20080522

libc = ctypes.CDLL(None, use_errno=True)


def check(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def enter_a_user_namespace() -> None:
    """Root's files then appear as nobody's, and no capability survives the next exec."""
    group = os.getegid()
    check(libc.unshare(CLONE_NEWUSER))
    for name, text in (("setgroups", "deny"), ("uid_map", f"{NOBODY} 0 1"), ("gid_map", f"{NOBODY} {group} 1")):
        Path("/proc/self", name).write_text(text)


def change_user() -> None:
    """For a container that forbids user namespaces. It keeps the one capability that opens another user's files."""
    for own in (".", os.environ["HOME"]):
        os.chown(own, NOBODY, NOBODY)
    check(libc.prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP, 0, 0, 0))
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    kept = [1 << CAP_DAC_OVERRIDE] * 3
    check(libc.capset(struct.pack("Ii", CAPABILITY_VERSION_3, 0), struct.pack("6I", *kept, 0, 0, 0)))
    check(libc.prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0))


if __name__ == "__main__":
    try:
        try:
            enter_a_user_namespace()
        except OSError:
            change_user()
    except (OSError, AttributeError) as error:
        sys.exit(f"a ghost never runs as root, so run ghost-es as an ordinary user: {error}")
    os.execvp(sys.argv[1], sys.argv[1:])
