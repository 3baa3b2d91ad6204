"""What the timer and `run` both call. With nothing to do, it appends nothing and imports little."""

from contextlib import nullcontext

from msgspec.structs import replace

from ghost_es import money
from ghost_es.core.errors import Gated, GhostError, LogUnusable
from ghost_es.core.events import ClockWentBack
from ghost_es.decisions.decide import Outcome, clock_went_back, decide, goes_on_between_runs
from ghost_es.ports import Adapters
from ghost_es.projections.gates import GATES
from ghost_es.provenance.sink import require_sound_sink
from ghost_es.schedule import follow_up
from ghost_es.schedule.gates import require, require_makers, what_to_change
from ghost_es.storage import clock
from ghost_es.storage.home import Busy
from ghost_es.storage.workspace import Workspace


def tick(workspace: Workspace, adapters: Adapters) -> Outcome:
    _note_tick(workspace, "")
    try:
        outcome = _alone(workspace, adapters, by_hand=False, wanted=None)
    except GhostError as error:
        if not isinstance(error, LogUnusable):  # calling for help needs the log
            _call_for_help(workspace, adapters, str(error))
        raise
    lacks_a_maker = outcome.outcome == "gated" and what_to_change(workspace.config, by_hand=False)
    if lacks_a_maker or (outcome.outcome == "aborted" and not outcome.run):
        _call_for_help(workspace, adapters, outcome.reason)
    return outcome


def run_now(workspace: Workspace, adapters: Adapters, wanted: str | None = None) -> Outcome:
    """Ignores the cadence, and needs only the first three gates. `wanted` is a key or a prefix of one."""
    return _alone(workspace, adapters, by_hand=True, wanted=wanted)


def _call_for_help(workspace: Workspace, adapters: Adapters, error: str) -> None:
    """No run began, so the log says nothing of this; and nobody is reading stderr."""
    _note_tick(workspace, error)
    if workspace.config.hooks.attention and not workspace.dry_run:
        from ghost_es.schedule.hooks import Announcer

        Announcer(workspace, adapters.commands).call_for_help(error)


def _note_tick(workspace: Workspace, error: str) -> None:
    if not workspace.dry_run:
        workspace.home.note("last-tick", f"{clock.now()} {error}")


def _alone(workspace: Workspace, adapters: Adapters, *, by_hand: bool, wanted: str | None) -> Outcome:
    require_sound_sink(workspace)
    try:
        with nullcontext() if workspace.dry_run else workspace.home.lock():
            before_seq = workspace.log.head()[0]
            try:
                outcome = _act(workspace, adapters, by_hand, wanted)
            except Gated as gated:
                outcome = Outcome("gated", str(gated))
            finally:
                money.pause_if_due(workspace.log)
            if not workspace.dry_run:
                if not by_hand:
                    follow_up.retest(workspace, adapters)
                outcome = _with_new_bugs(workspace, outcome, before_seq)
                follow_up.attend(workspace, adapters, after_a_memory=outcome.memory is not None)
    except Busy:
        return Outcome("busy", "Another run is in progress in this home.")
    if outcome.outcome != "paused" and (pause := workspace.state.spend.pause()):
        said = "" if outcome.reason == pause.reason else outcome.reason
        reason = f"{said}\n{pause.reason}\nNothing more is built until you run: ghost-es resume"
        return replace(outcome, outcome="paused", reason=reason.strip())
    return outcome


def _with_new_bugs(workspace: Workspace, outcome: Outcome, before_seq: int) -> Outcome:
    if workspace.log.head()[0] == before_seq:
        return outcome
    new = (each.bug for each in workspace.state.bugs.listed("open") if each.opened_seq > before_seq)
    return replace(outcome, bugs=tuple({"id": bug.id, "title": bug.title, "file": bug.files[0]} for bug in new))


def _act(workspace: Workspace, adapters: Adapters, by_hand: bool, wanted: str | None) -> Outcome:
    log, config, settings = workspace.log, workspace.config, workspace.settings
    workspace.record_settings()
    money.charge_abandoned(log)
    if not log.state.schedule.get().open_run:
        money.pause_if_due(log)
    if clock_went_back(log.state.schedule.get(), clock.now()):
        log.append(ClockWentBack())
    require_makers(config, by_hand=by_hand)
    if not by_hand:
        require(workspace, adapters, GATES, by_hand=False)
    decision = decide(log.state, settings, clock.now(), config, by_hand=by_hand)
    if decision.action == "not_due" and goes_on_between_runs(log.state, settings, clock.now(), config):
        from ghost_es.schedule.start import appraise_in_passing

        appraise_in_passing(workspace, adapters.models, by_hand=by_hand)
    if decision.action == "not_due" or decision.action == "paused":
        return Outcome(decision.action, decision.reason)

    from ghost_es.schedule import start

    if decision.action == "continue":
        return start.continue_open_run(workspace, adapters, by_hand=by_hand)
    return start.start_run(workspace, adapters, by_hand=by_hand, wanted=wanted)
