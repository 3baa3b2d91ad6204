"""Who is at the keyboard, for a log that a team may read."""

import getpass
import subprocess
from contextlib import suppress

from ghost_es.core.text import one_line


def who() -> str:
    """As git names them, else by their login."""
    with suppress(OSError, subprocess.SubprocessError):
        asked = subprocess.run(
            ["git", "config", "user.name"], capture_output=True, text=True, errors="replace", timeout=5
        )
        if name := one_line(asked.stdout, 100):
            return name
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"
