"""Errors that a person reads. Each message says what happened, then what to do."""

import errno


class GhostError(Exception):
    exit_code = 1


class UsageError(GhostError):
    """Bad arguments, config, corpus or sink."""

    exit_code = 2


class Fault(GhostError):
    """The surroundings failed, not the idea: a missing program, a dead server, a full disk. Uses no attempt."""


class LogUnusable(GhostError):
    """It is damaged, gone or from a later release, so nothing can be recorded."""


class AttemptFailed(Exception):
    """The build or its experiment failed. Uses one of the key's attempts."""


class Declined(Exception):
    """The seat cannot test this idea."""


def describe_os_error(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full{place}.\nFree some space, then run this again. Nothing was lost."
    return f"{error.strerror or error}{place}.\nCheck that path and its permissions, then run this again."
