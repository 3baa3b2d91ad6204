"""Errors that a person reads. Each message says what happened, then what to do."""


class GhostError(Exception):
    exit_code = 1


class UsageError(GhostError):
    """Bad arguments, config, corpus or sink."""

    exit_code = 2


class Fault(GhostError):
    """The surroundings failed, not the idea: a missing program, a dead server, a full disk. Uses no attempt."""


class Declined(Exception):
    """The seat cannot test this idea."""
