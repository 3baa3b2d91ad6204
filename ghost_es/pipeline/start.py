"""Takes the next idea and starts its run, once everything that the run will need is there."""

import shlex
from contextlib import suppress

from msgspec.structs import replace

from ghost_es import clock, intake, lookup
from ghost_es.app import App
from ghost_es.errors import Fault
from ghost_es.events import RunStarted
from ghost_es.gates import require
from ghost_es.pipeline import loop, queue
from ghost_es.pipeline.decide import decide
from ghost_es.pipeline.outcome import Outcome
from ghost_es.pipeline.provisions import source_at_head
from ghost_es.pipeline.run import Run, held_for_the_memory, new_run_id
from ghost_es.pipeline.sync import sync
from ghost_es.provenance.sink import check_store_rules
from ghost_es.text import dollars

MAX_DECLINES = {"seat": 5, "expander": 20}  # in one slot


def continue_open_run(app: App, *, by_hand: bool) -> Outcome:
    open_run = app.log.state.schedule.get().open_run
    assert open_run
    run = Run(app, open_run.run, open_run.key)
    if app.rehearsal:
        return Outcome("idle", f'Would go on with run {run.id}: "{run.idea.title}".', run.id, run.key)
    require(app, ("inspect", "provenance"), by_hand=by_hand)
    if run.history.state in ("started", "specified"):  # the seat or the sandbox may have changed since the crash
        try:
            require(app, ("executor",), by_hand=by_hand, probe_sandbox=True)
        except Fault as fault:
            return Outcome("aborted", str(fault))
    app.reporter.note(f'Going on with run {run.id}: "{run.idea.title}"')
    return loop.take_up(run)


def start_run(app: App, *, by_hand: bool, wanted: str | None) -> Outcome:
    scan = sync(app)
    key = lookup.runnable_key(app.log.state, wanted) if wanted else _next_key(app)
    if not key:
        nothing_left = "Nothing is left to build. To see what is held back: ghost-es queue"
        return Outcome("idle", nothing_left if scan.ideas else intake.NOTHING_FOUND)
    if app.rehearsal:
        return _rehearse(app, key)

    try:
        if (source := source_at_head(app)) and source.left_out:
            app.reporter.note(f"Ghosts see the source without {source.left_out}.")
        require(app, ("inspect", "provenance"), by_hand=by_hand)
        with suppress(Fault):  # a store that is down delays only the ingest
            check_store_rules(app.config, app.home, app.store.rules())  # they may have changed since the first gate
        require(app, ("executor",), by_hand=by_hand, probe_sandbox=True)
    except Fault as fault:
        return Outcome("aborted", str(fault))
    # The executor gate's build may have used up the month, or overrun its cap.
    decision = decide(app.log.state, app.settings, clock.now(), app.config, by_hand=by_hand)
    if decision.action == "not_due" or decision.action == "paused":
        return Outcome(decision.action, decision.reason)
    return _first_not_declined(app, key, or_the_next=not wanted)


def _rehearse(app: App, key: str) -> Outcome:
    config, idea, settings = app.config, app.log.state.ideas[key], app.settings
    held, command = held_for_the_memory(app), app.seat.command_line()
    left = settings.month_cap_micros - app.log.state.spend.month_micros(clock.now())
    plan = {
        "idea": f"{idea.title} ({idea.source})",
        "seat": config.build.identity + (f", paid by {config.build.payer}" if config.build.payer else ""),
        "command": shlex.join(command) or "none: the seat works in this process",
        "sandbox": f"{app.jail.sandbox.name} (not covered: {app.jail.sandbox.gaps()})",
        "source": f"{config.build.source} at {app.repository.head()[:12]}" if app.repository else "none",
        "packages": f"from {' and '.join(config.build.packages)}" if config.build.packages else "none",
        "models": f"expand {config.expand.identity}, distil {config.distil.identity}, "
        f"review {config.reviewer.identity if config.reviewer else 'none'}",
        "caps": f"{dollars(settings.run_cap_micros)} for this run, of which {dollars(held)} is held for the memory; "
        f"{dollars(left)} of {dollars(settings.month_cap_micros)} is left this month",
    }
    return Outcome("idle", f'Would build "{idea.title}". Nothing was spent or recorded.', key=key, plan=plan)


def _first_not_declined(app: App, key: str, *, or_the_next: bool) -> Outcome:
    """Declined ideas share one slot and one cap with the run that follows them."""
    state, cap_micros, previous = app.log.state, app.settings.run_cap_micros, None
    declines_left = dict(MAX_DECLINES)
    while all(declines_left.values()):
        run = Run(app, new_run_id(app), key)
        retry = bool(run.history.failed_seq)
        app.reporter.note(f"\n{'Retrying' if retry else 'Idea'}: {run.idea.title}  ({run.idea.source})")
        app.log.append(RunStarted(key=key, run=run.id, cap_micros=cap_micros, retry=retry, follows=previous))
        outcome = loop.carry_out(run)
        if outcome.outcome != "declined":
            return outcome
        app.reporter.note(f"  Declined. {outcome.reason}")
        cap_micros, previous = cap_micros - state.spend.run_micros(run.id), run.id
        declines_left[run.history.declines[app.config.build.offer].by] -= 1
        if not or_the_next or state.spend.cap_reached() or not (key := _next_key(app)):
            break
    return replace(
        outcome,
        reason=f"{outcome.reason}\nIt is offered again if the seat, its model, source or packages changes.",
    )


def _next_key(app: App) -> str:
    return next((entry.key.key for entry in queue.in_order(app.log.state, app.config)), "")
