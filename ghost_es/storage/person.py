"""Who is at the keyboard, for a log that a team may read."""

import getpass
from contextlib import suppress

from ghost_es.core.text import one_line
from ghost_es.storage import git


def who() -> str:
    """As git names them, else by their login."""
    with suppress(git.GitFailed):
        if name := one_line(git.ask(git.HERE, "config", "user.name").decode(errors="replace"), 100):
            return name
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"
