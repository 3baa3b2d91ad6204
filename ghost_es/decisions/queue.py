"""The order in which ideas are built, and why some are held back. Pure."""

from typing import NamedTuple

from ghost_es.core.config import BuildConfig, Config
from ghost_es.core.errors import UsageError
from ghost_es.core.idea import Idea
from ghost_es.core.machine import RUNNABLE, UNBUILT, KeyState
from ghost_es.projections import State
from ghost_es.projections.appraisals import WORTHY_FROM, Appraised
from ghost_es.projections.keys import Key
from ghost_es.projections.rejections import MAY_HAVE_SHIPPED, Status


class Entry(NamedTuple):
    key: Key
    idea: Idea
    ruled_as: Status
    appraised: Appraised


def entries(state: State, *states: KeyState) -> list[Entry]:
    ideas, ruled = {idea.key: idea for idea in state.ideas.all()}, state.rejections.ruled()
    appraised, blank = state.appraisals.by_key(), Appraised()
    return [
        Entry(key, ideas[key.key], ruled.get(key.key, "standing"), appraised.get(key.key, blank))
        for key in state.keys.in_state(*states)
    ]


def runnable(state: State) -> list[Entry]:
    return entries(state, *RUNNABLE)


def held_back(entry: Entry, config: Config) -> str:
    """Why an idea is not in the queue; empty if it is."""
    key, idea, ruled_as, appraised = entry
    if ruled_as in (*MAY_HAVE_SHIPPED, "withdrawn"):
        return f"its rejection was {ruled_as}"
    if key.skipped:
        return f"skipped by {key.skipped.who}: {key.skipped.reason}".removesuffix(": ")
    if why := why_held(idea, config.build):
        return why
    if appraised.dismissal:
        return f"dismissed by {appraised.dismissal.who}: {appraised.dismissal.reason}".removesuffix(": ")
    if key.pinned_seq:
        return ""
    if appraisal := appraised.appraisal:
        if appraised.is_no_rejection:
            kind = "the design that was chosen" if appraisal.kind == "winner" else "no rejected design"
            return f"appraised as {kind}: {appraisal.reason}".removesuffix(": ")
        is_dull = appraised.worth is not None and appraised.worth < WORTHY_FROM
        if is_dull and not (appraised.was_pinned or key.build):
            return f"worth {appraisal.worth} of 9: {appraisal.reason}".removesuffix(": ")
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
    ready = _by_age([entry for entry in among if entry.key.state in RUNNABLE and not held_back(entry, config)], config)
    if config.order == "worth" and config.appraiser:
        ready.sort(key=lambda entry: entry.appraised.worth or 0, reverse=True)

    pinned = [entry for entry in ready if entry.key.pinned_seq]
    pinned.sort(key=lambda entry: (entry.key.pinned_at, entry.key.pinned_seq), reverse=True)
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


def next_key(state: State, config: Config, *, is_appraising: bool) -> str:
    """Empty if there is none. While appraising goes on, an idea waits for its turn at that, and is not built blind."""
    for key, _, _, appraised in in_order(state, config):
        if not is_appraising or appraised.appraisal or appraised.was_pinned or key.run:
            return key.key
    return ""


def unappraised(state: State, config: Config) -> list[Entry]:
    """In the order to ask in. What a person has ruled out is not worth paying for."""
    waiting = [
        entry
        for entry in entries(state, *UNBUILT)
        if not (entry.appraised.appraisal or entry.appraised.dismissal or entry.key.skipped)
        if entry.ruled_as not in MAY_HAVE_SHIPPED
    ]
    return sorted(_by_age(waiting, config), key=lambda entry: bool(held_back(entry, config)))


def worth_building(state: State) -> int | None:
    """How many of the ideas that wait; None before any appraisal."""
    if not state.appraisals.has_any():
        return None
    ruled, keys = state.rejections.ruled(), filter(None, map(state.keys.get, state.appraisals.worthy_keys()))
    waiting = (key.key for key in keys if key.state in RUNNABLE and not key.skipped)
    return sum(ruled.get(key) not in MAY_HAVE_SHIPPED for key in waiting)


def _by_age(entries: list[Entry], config: Config) -> list[Entry]:
    in_their_documents = sorted(entries, key=lambda entry: (entry.idea.source, entry.idea.line))
    return sorted(in_their_documents, key=lambda entry: entry.idea.date, reverse=config.order == "newest")


def why_held(idea: Idea, build: BuildConfig) -> str:
    """A stranger's pull request may be written to turn a builder against its user. Empty if it could not."""
    if idea.proposed_by != "stranger":
        return ""
    if build.sandbox == "none":
        return 'a stranger\'s code is never built with sandbox = "none"'
    if build.payer == "subscription":
        return "a stranger's code is never built by a seat that holds a subscription's token and the network"
    return ""


def refuse_if_held(idea: Idea, build: BuildConfig) -> None:
    if why := why_held(idea, build):
        raise UsageError(f"Key {idea.key} is held: {why}.\nUnder [build], use a sandbox and no subscription.")
