"""The order in which ideas are built. Pure."""

from typing import NamedTuple

from ghost_es.core.config import Config
from ghost_es.core.idea import Idea
from ghost_es.core.machine import RUNNABLE, KeyState
from ghost_es.decisions import strangers
from ghost_es.projections import State
from ghost_es.projections.keys import Key
from ghost_es.projections.rejections import Status


class Entry(NamedTuple):
    key: Key
    idea: Idea
    ruling: Status


def entries(state: State, *states: KeyState) -> list[Entry]:
    ideas, rulings = {idea.key: idea for idea in state.ideas.all()}, state.rejections.rulings()
    return [Entry(key, ideas[key.key], rulings.get(key.key, "standing")) for key in state.keys.in_state(*states)]


def runnable(state: State) -> list[Entry]:
    return entries(state, *RUNNABLE)


def held_back(entry: Entry, config: Config) -> str:
    """Why an idea is not in the queue; empty if it is."""
    key, idea, ruling = entry
    if ruling in ("lifted", "superseded"):  # it may have shipped, and its memory would say that it never did
        return f"its rejection was {ruling}"
    if key.skipped:
        return f"skipped by {key.skipped.who}: {key.skipped.reason}".removesuffix(": ")
    if why := strangers.why_held(idea, config.build):
        return why
    if key.pinned_seq:
        return ""
    if key.declines and (declined := key.declines.get(config.build.offer)):
        return f"declined by the {declined.by}: {declined.reason}"
    if idea.verdict == "kill-with-salvage" and not config.salvage:
        return "waits for salvage = true"
    if config.since and not idea.date:
        return "of unknown age in this shallow clone, and since is set. Run: git fetch --unshallow"
    if config.since and idea.date < config.since.isoformat():
        return f"older than since = {config.since}"
    return ""


def in_order(state: State, config: Config, among: list[Entry] | None = None) -> list[Entry]:
    """Pins, then builds that were cut off, then fresh ideas with the oldest failure after each one."""
    among = runnable(state) if among is None else among
    ready = [entry for entry in among if entry.key.state in RUNNABLE and not held_back(entry, config)]
    ready.sort(key=lambda entry: (entry.idea.source, entry.idea.line))
    ready.sort(key=lambda entry: entry.idea.date, reverse=config.order == "newest")

    pinned = sorted((entry for entry in ready if entry.key.pinned_seq), key=lambda entry: -entry.key.pinned_seq)
    rest = [entry for entry in ready if not entry.key.pinned_seq]
    failed = sorted((entry for entry in rest if entry.key.failed_seq), key=lambda entry: entry.key.failed_seq)
    cut_off = [entry for entry in rest if entry.key.build and not entry.key.failed_seq]
    fresh = [entry for entry in rest if not entry.key.build and not entry.key.failed_seq]

    ordered = pinned + cut_off
    if failed and failed[0].key.failed_seq < state.schedule.get().last_fresh_seq:
        ordered.append(failed.pop(0))
    for turn, entry in enumerate(fresh):
        ordered += [entry, *failed[turn : turn + 1]]
    return ordered + failed[len(fresh) :]
