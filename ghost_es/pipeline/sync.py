"""Brings the log up to date with the corpus: new, edited, moved and vanished ideas."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import PurePath

from msgspec.structs import replace

from ghost_es import intake
from ghost_es.core import events as e
from ghost_es.core import machine
from ghost_es.core.idea import Idea
from ghost_es.projections import State
from ghost_es.projections.keys import Key
from ghost_es.storage.workspace import Workspace

SAME_IDEA_FROM = 0.6  # how alike an edited sketch stays


def sync(workspace: Workspace) -> intake.Scan:
    home = workspace.home
    with workspace.reporter.bar("Reading documents") as advance:
        scan = intake.scan(
            [str(home.path(entry)) if entry.startswith("~") else entry for entry in workspace.config.corpus],
            base=home.root,
            exclude=workspace.config.exclude,
            never=[home.ghosts, home.gates, home.retired, home.lessons, home.cache, workspace.sink],
            cache=None if workspace.dry_run else home.cache / "scan",
            on_progress=advance,
        )
    for skipped in scan.skipped:
        workspace.reporter.note(f"Skipped {skipped.source}: {skipped.reason}")
    with workspace.log.transaction() as state:
        workspace.log.append(*changes(state, scan))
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
    edited_from = _pair_edits([idea for idea in arrivals if _may_inherit(keys.get(idea.key))], list(left.values()))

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


def _pair_edits(arrived: list[Idea], left: list[Idea]) -> dict[str, str]:
    """New key to old key, the most alike first."""
    nearby: dict[str, list[Idea]] = {}
    for old in left:
        for place in (old.source, old.sketch):  # the same document, or the same words in a renamed one
            nearby.setdefault(place, []).append(old)
    scored = [
        (_likeness(new, old), new.key, old.key)
        for new in arrived
        for old in (*nearby.get(new.source, ()), *nearby.get(new.sketch, ()))
    ]
    pairs: dict[str, str] = {}
    taken = set()
    for likeness, new_key, old_key in sorted(scored, reverse=True):
        if likeness >= SAME_IDEA_FROM and new_key not in pairs and old_key not in taken:
            pairs[new_key] = old_key
            taken.add(old_key)
    return pairs


def _likeness(new: Idea, old: Idea) -> float:
    words = SequenceMatcher(None, f"{old.title} {old.sketch}".split(), f"{new.title} {new.sketch}".split()).ratio()
    same_name = new.approach == old.approach or new.title == old.title
    return words + (SAME_IDEA_FROM if same_name else 0)
