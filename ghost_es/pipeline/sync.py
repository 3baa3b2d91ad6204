"""Brings the log up to date with the corpus: new, edited, moved and vanished ideas."""

from collections.abc import Iterator
from pathlib import PurePath

from msgspec.structs import replace

from ghost_es import intake
from ghost_es.core import events as e
from ghost_es.core import machine
from ghost_es.pipeline.pairing import pair
from ghost_es.projections import State
from ghost_es.projections.keys import Key
from ghost_es.storage.workspace import Workspace


def documents(workspace: Workspace) -> list[intake.File]:
    home, config = workspace.home, workspace.config
    entries = [str(home.path(entry)) if entry.startswith("~") else entry for entry in config.corpus]
    return intake.list_files(entries, base=home.root, exclude=config.exclude, never=[*home.own_folders, workspace.sink])


def sync(workspace: Workspace) -> intake.Scan:
    log, cache = workspace.log, None if workspace.dry_run else workspace.home.cache / "scan"
    with workspace.reporter.bar("Reading documents") as advance:
        scan = intake.scan_files(documents(workspace), cache=cache, on_progress=advance)
    for skipped in scan.skipped:
        workspace.reporter.note(f"Skipped {skipped.source}: {skipped.reason}")
    while True:  # the comparing is done outside the write transaction, and again if the log moved meanwhile
        with log.snapshot() as state:
            head, events = log.head(), list(changes(state, scan))
        if not events:
            return scan
        with log.transaction():
            if log.head() == head:
                log.append(*events)
                return scan


def changes(state: State, scan: intake.Scan) -> Iterator[e.Event]:
    keys = {key.key: key for key in state.keys.all()}
    known = {idea.key: idea for idea in state.ideas.all()}
    present = {idea.key for idea in scan.ideas}
    unread = {PurePath(skipped.source) for skipped in scan.skipped}
    left = {
        key: idea
        for key, idea in known.items()
        if keys[key].listed and key not in present
        if unread.isdisjoint((PurePath(idea.source), *PurePath(idea.source).parents))
    }
    arrivals = [idea for idea in scan.ideas if idea.key not in keys or not keys[idea.key].listed]
    left_earlier = [known[id] for id, key in keys.items() if not (key.listed or key.heir or id in present)]
    edited_from = pair([idea for idea in arrivals if _may_inherit(keys.get(idea.key))], [*left.values(), *left_earlier])

    for idea in scan.ideas:
        key = keys.get(idea.key)
        if key and key.listed and replace(known[idea.key], line=idea.line) == idea:
            continue
        forebear = keys[edited_from[idea.key]] if idea.key in edited_from else _last_heir(key, keys)
        history = forebear or key
        if history and history.state in machine.RUNNING:
            continue  # the next scan will see to it
        yield e.IdeaSeen(key=idea.key, idea=idea, inherits=forebear.key if forebear else None)
        if forebear and forebear.key not in present and forebear.state != "superseded":
            yield e.IdeaSuperseded(key=forebear.key, heir=idea.key)
        if history and history.state == "withdrawn" and not history.attempts_left:
            yield e.KeyParked(key=idea.key, run=None, reason=history.parked_for)

    for gone in sorted(left.keys() - edited_from.values()):
        if keys[gone].state == "emitted":
            yield e.IdeaUnlisted(key=gone)
        elif keys[gone].state in machine.UNBUILT:
            yield e.IdeaWithdrawn(key=gone)


def _may_inherit(key: Key | None) -> bool:
    return key is None or key.state == "superseded"


def _last_heir(key: Key | None, keys: dict[str, Key]) -> Key | None:
    """An old wording that comes back takes up the history where its last edit left it."""
    if not key or not key.heir:
        return None
    for _ in keys:
        key = keys[key.heir] if key.heir else key
    return key
