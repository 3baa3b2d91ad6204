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


class PlanFailed(AttemptFailed):
    """Building the same plan again would fail in the same way."""


class ModelRefused(AttemptFailed, GhostError):
    """It would refuse the same idea again. Outside a run, this is an error like any other."""

    def __init__(self) -> None:
        super().__init__("The model refused to work on this, under its maker's usage policy.")


class OutOfRoom(AttemptFailed, GhostError):
    """A model used all of its output before it had answered. The same idea would make it do so again."""


class SourceGone(Fault):
    """The commit that a ghost was built on has left the repository, as after a rebase."""


class Declined(Exception):
    """This idea cannot be tested here, or has shipped since it was rejected."""

    def __init__(self, reason: str, *, by_expander: bool = False, may_have_shipped: bool = False) -> None:
        super().__init__(reason)
        self.by_expander, self.may_have_shipped = by_expander, may_have_shipped


def describe_os_error(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full{place}.\nFree some space, then run this again. Nothing was lost."
    return f"{error.strerror or error}{place}.\nCheck that path and its permissions, then run this again."


class Gated(GhostError):
    """A gate has yet to pass, or spending is paused, so a person is needed."""

    exit_code = 3
