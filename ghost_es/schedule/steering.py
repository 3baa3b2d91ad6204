"""A person's decisions about the queue and the pause."""

from ghost_es.core import events as e
from ghost_es.core.errors import UsageError
from ghost_es.core.text import printable
from ghost_es.decisions import lookup
from ghost_es.storage.log import Log


def pin(log: Log, prefix: str) -> str:
    with log.transaction() as state:
        key = lookup.runnable_key(state, prefix)
        log.append(e.KeyPinned(key=key))
    return key


def unpark(log: Log, prefix: str, reason: str) -> str:
    with log.transaction() as state:
        key = lookup.key(state, prefix)
        if key.state != "parked":
            raise UsageError(f"Key {key.key} is {key.state}, not parked.\nTo see what is parked: ghost-es status")
        log.append(e.KeyUnparked(key=key.key, reason=printable(reason)))
    return key.key


def resume(log: Log, reason: str) -> bool:
    """Returns whether there was a pause to lift."""
    with log.transaction() as state:
        if was_paused := state.spend.pause() is not None:
            log.append(e.CapCleared(reason=printable(reason)))
    return was_paused
