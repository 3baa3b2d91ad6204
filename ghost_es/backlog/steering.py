"""A person's decisions about the queue and the pause."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ghost_es.core import events as e
from ghost_es.core.errors import UsageError
from ghost_es.core.machine import UNBUILT
from ghost_es.core.text import one_line, printable
from ghost_es.decisions import lookup
from ghost_es.projections import State
from ghost_es.storage.files import user_path
from ghost_es.storage.git import who
from ghost_es.storage.home import Home
from ghost_es.storage.log import Log


def pin(log: Log, prefixes: Sequence[str]) -> list[str]:
    """All or none. The first named is built first."""
    person = who()
    with log.transaction() as state:
        keys = list(dict.fromkeys(lookup.runnable_key(state, prefix, or_wrong=True) for prefix in prefixes))
        for key in (key for key in keys if state.keys[key].state == "emitted"):
            reopen(log, key)
        log.append(*(e.KeyPinned(key=key, who=person) for key in reversed(keys)))
    return keys


def skip(log: Log, home: Home, names: Sequence[str], reason: str, *, undo: bool) -> list[str]:
    """All or none. Returns the keys that changed."""
    kind, person = e.KeyUnskipped if undo else e.KeySkipped, who()
    named = _keys_named(log.state, home, names, _unbuilt_key)
    with log.transaction() as state:
        unbuilt = (key for id in named if (key := state.keys[id]).state in UNBUILT)
        keys = [key.key for key in unbuilt if bool(key.skipped) == undo or state.rulings.is_tied(key.key)]
        log.append(*(kind(key=key, reason=one_line(reason, 2000), who=person) for key in keys))
    return keys


def dismiss(log: Log, home: Home, names: Sequence[str], reason: str, *, undo: bool) -> list[str]:
    """All or none, built or not. Returns the keys that changed."""
    kind, person = e.IdeaUndismissed if undo else e.IdeaDismissed, who()
    named = _keys_named(log.state, home, names, lambda state, prefix: lookup.key(state, prefix).key)
    with log.transaction() as state:
        listed = (key for key in named if state.keys[key].listed)
        keys = [key for key in listed if bool(state.appraisals.of(key).dismissal) == undo or state.rulings.is_tied(key)]
        log.append(*(kind(key=key, reason=one_line(reason, 2000), who=person) for key in keys))
    return keys


def _keys_named(state: State, home: Home, names: Sequence[str], whole_key: Callable[[State, str], str]) -> list[str]:
    """Each name is a key, or a document, a folder or a glob: from here, or as `queue` shows it."""
    keys_in: dict[str, list[str]] = defaultdict(list)
    for idea in state.ideas.all():
        if idea.source:
            keys_in[idea.source].append(idea.key)
    sources_called: dict[str, list[str]] = defaultdict(list)
    for source in keys_in:
        real = Path(os.path.realpath(home.path(source)))
        for called in (Path(source).name, real, *real.parents):
            sources_called[str(called)].append(source)

    keys = []
    for name in names:
        if re.fullmatch(r"[0-9a-f]+", name) and not os.path.lexists(name):
            keys.append(whole_key(state, name))
        else:
            keys += [key for source in _sources_named(sources_called, home, name) for key in keys_in[source]]
    return list(dict.fromkeys(keys))


def _unbuilt_key(state: State, prefix: str) -> str:
    if (key := lookup.key(state, prefix)).state not in UNBUILT:
        raise UsageError(f"Key {key.key} is {key.state}, so it is not waiting to be built.\nNothing was changed.")
    return key.key


def _sources_named(sources_called: Mapping[str, list[str]], home: Home, name: str) -> list[str]:
    """Only a name that is no document's or folder's own is tried as a glob, which costs a pass over them all."""
    paths = [os.path.realpath(path) for path in (user_path(name), home.path(name))]
    found = [source for called in (name, *paths) for source in sources_called.get(called, ())]
    if not found:
        for called, sources in sources_called.items():
            if any(fnmatchcase(called, glob) for glob in (paths if "/" in called else [name])):
                found += sources
    if not (name and found):
        raise UsageError(f'"{name}" is no key, and names no document with ideas.\nTo list them: ghost-es queue')
    return found


def reopen(log: Log, key: str) -> None:
    """The next builder is told what was wrong."""
    if (memory := log.state.memories.get(log.state.keys[key].memory or "")) and memory.has_changed:
        log.append(e.KeyReopened(key=key, reason="The team's code has changed since an earlier ghost was built."))
        return
    events = (record.event for record in log.about(log.state.keys[key].memory or ""))
    opinions = (event.ruling.decision if isinstance(event, e.RulingTakenIn) else event for event in events)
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
