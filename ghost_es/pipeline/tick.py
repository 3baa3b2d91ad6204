"""What the timer and `run` both call. With nothing to do, it appends nothing and imports little."""

from contextlib import nullcontext, suppress

from msgspec.structs import replace

from ghost_es import clock, money
from ghost_es.app import App
from ghost_es.errors import GhostError, LogUnusable
from ghost_es.events import ClockWentBack
from ghost_es.gates import Gated, require, require_sound_sink
from ghost_es.home import Busy
from ghost_es.pipeline import aftercare
from ghost_es.pipeline.decide import clock_went_back, decide
from ghost_es.pipeline.outcome import Outcome


def tick(app: App) -> Outcome:
    _note_tick(app, "")
    try:
        outcome = _alone(app, by_hand=False, wanted=None)
    except GhostError as error:
        if not isinstance(error, LogUnusable):  # calling for help needs the log
            _call_for_help(app, str(error))
        raise
    if outcome.outcome == "aborted" and not outcome.run:
        _call_for_help(app, outcome.reason)
    return outcome


def run_now(app: App, wanted: str | None = None) -> Outcome:
    """Ignores the cadence, and needs only the first three gates. `wanted` is a key or a prefix of one."""
    return _alone(app, by_hand=True, wanted=wanted)


def _call_for_help(app: App, error: str) -> None:
    """No run began, so the log says nothing of this; and nobody is reading stderr."""
    _note_tick(app, error)
    aftercare.call_for_help(app, error)


def _note_tick(app: App, error: str) -> None:
    if not app.rehearsal:
        with suppress(OSError):  # only status reads it
            app.home.cache.mkdir(exist_ok=True)
            app.home.last_tick.write_text(f"{clock.now()} {error}")


def _alone(app: App, *, by_hand: bool, wanted: str | None) -> Outcome:
    require_sound_sink(app)
    try:
        with nullcontext() if app.rehearsal else app.home.lock():
            try:
                outcome = _act(app, by_hand, wanted)
            except Gated as gated:
                outcome = Outcome("gated", str(gated))
            finally:
                money.pause_if_due(app.log)
            if not app.rehearsal:
                aftercare.attend(app, after_a_memory=outcome.memory is not None)
    except Busy:
        return Outcome("busy", "Another run is in progress in this home.")
    if outcome.outcome != "paused" and (pause := app.log.state.spend.pause()):
        said = "" if outcome.reason == pause.reason else outcome.reason
        reason = f"{said}\n{pause.reason}\nNothing more is built until you run: ghost-es resume"
        return replace(outcome, outcome="paused", reason=reason.strip())
    return outcome


def _act(app: App, by_hand: bool, wanted: str | None) -> Outcome:
    app.record_settings()
    money.charge_abandoned(app.log)
    if not app.log.state.schedule.get().open_run:
        money.pause_if_due(app.log)
    if clock_went_back(app.log.state.schedule.get(), clock.now()):
        app.log.append(ClockWentBack())
    if not by_hand:
        require(app, ("inspect", "provenance", "executor", "score", "timer"), by_hand=False)

    decision = decide(app.log.state, app.settings, clock.now(), app.config, by_hand=by_hand)
    if decision.action == "not_due" or decision.action == "paused":
        return Outcome(decision.action, decision.reason)

    from ghost_es.pipeline import start

    if decision.action == "continue":
        return start.continue_open_run(app, by_hand=by_hand)
    return start.start_run(app, by_hand=by_hand, wanted=wanted)
