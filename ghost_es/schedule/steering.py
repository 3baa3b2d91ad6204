"""A person's decisions about the queue and the pause."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ghost_es.core import events as e
from ghost_es.core.errors import UsageError
from ghost_es.core.machine import UNBUILT
from ghost_es.core.text import one_line, printable
from ghost_es.decisions import lookup
from ghost_es.projections import State
from ghost_es.projections.keys import Key
from ghost_es.storage.home import Home
from ghost_es.storage.log import Log
from ghost_es.storage.person import who


def pin(log: Log, prefixes: Sequence[str]) -> list[str]:
    """All or none. The first named is built first."""
    with log.transaction() as state:
        keys = list(dict.fromkeys(lookup.runnable_key(state, prefix) for prefix in prefixes))
        log.append(*(e.KeyPinned(key=key) for key in reversed(keys)))
    return keys


def skip(log: Log, home: Home, names: Sequence[str], reason: str, *, undo: bool) -> list[str]:
    """All or none. Returns the keys that changed."""
    kind, person = e.KeyUnskipped if undo else e.KeySkipped, who()
    with log.transaction() as state:
        named = {key.key: key for name in names for key in _unbuilt(state, home, name)}
        keys = [id for id, key in named.items() if bool(key.skipped) == undo]
        log.append(*(kind(key=key, reason=one_line(reason, 2000), who=person) for key in keys))
    return keys


def _unbuilt(state: State, home: Home, name: str) -> list[Key]:
    """`name` is a key, or a document, a folder or a glob: from here, or as `queue` shows it."""
    if re.fullmatch(r"[0-9a-f]+", name) and not Path(name).exists():
        if (key := lookup.key(state, name)).state not in UNBUILT:
            raise UsageError(f"Key {key.key} is {key.state}, so it is not waiting to be built.\nNothing was changed.")
        return [key]
    patterns = [os.path.realpath(path) for path in (Path(name).expanduser(), home.path(name))]

    def is_named(document: Path) -> bool:
        real = os.path.realpath(document)
        is_below = any(Path(real).is_relative_to(pattern) or fnmatchcase(real, pattern) for pattern in patterns)
        return is_below or fnmatchcase(document.name, name)

    sources = {idea.source for idea in state.ideas.all() if idea.source}
    matching = {source for source in sources if is_named(home.path(source))}
    if not (name and matching):
        raise UsageError(f'"{name}" is no key, and names no document with ideas.\nTo list them: ghost-es queue')
    return [key for key in state.keys.in_state(*UNBUILT) if state.ideas[key.key].source in matching]


def reopen(log: Log, key: str) -> None:
    """The next builder is told what was wrong."""
    opinions = (record.event for record in log.about(log.state.keys[key].memory or ""))
    why = [event.reason for event in opinions if isinstance(event, e.FeedbackGiven) and not event.useful]
    log.append(e.KeyReopened(key=key, reason=f"The memory of an earlier ghost was found wrong. {''.join(why[-1:])}"))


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
