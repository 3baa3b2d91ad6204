"""Takes the next idea and starts its run, once everything that the run will need is there."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from ghost_es import intake, money
from ghost_es.backlog import steering
from ghost_es.backlog.appraiser import Appraiser, Round
from ghost_es.backlog.sync import sync
from ghost_es.core.errors import Fault
from ghost_es.core.events import RunStarted
from ghost_es.core.idea import BY_HAND
from ghost_es.core.text import dollars
from ghost_es.decisions import lookup, queue
from ghost_es.decisions.decide import Outcome, appraising_cap_micros, decide, is_backing_off
from ghost_es.pipeline import Run, held_for_the_memory, loop, new_run_id, recovery
from ghost_es.ports import Adapters
from ghost_es.ports.models import Models
from ghost_es.ports.sandbox import Sandbox, Supplier
from ghost_es.ports.seats import Seat
from ghost_es.provenance.sink import check_store_rules
from ghost_es.schedule.gates import require
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

MAX_DECLINES = {"seat": 5, "expander": 20}  # in one slot


def continue_open_run(workspace: Workspace, adapters: Adapters, *, by_hand: bool) -> Outcome:
    open_run = workspace.state.schedule.get().open_run
    assert open_run
    run = Run(workspace, open_run.run, open_run.key)
    if workspace.dry_run:
        return Outcome("idle", f'Would go on with run {run.id}: "{run.idea.title}".', run.id, run.key)
    require(workspace, adapters, ("inspect", "provenance"), by_hand=by_hand)
    if outcome := recovery.end_if_overtaken(run):
        return outcome
    if recovery.write_off_lost_work(workspace, run.key):
        return start_run(workspace, adapters, by_hand=by_hand, wanted=None)
    if run.history.state in ("started", "specified"):  # the seat or the sandbox may have changed since the crash
        try:
            require(workspace, adapters, ("executor",), by_hand=by_hand, probe_sandbox=True)
        except Fault as fault:
            return Outcome("aborted", str(fault))
    workspace.reporter.note(f'Going on with run {run.id}: "{run.idea.title}"')
    return loop.carry_out(run, adapters, is_resumed=True)


def start_run(workspace: Workspace, adapters: Adapters, *, by_hand: bool, wanted: str | None) -> Outcome:
    scan = sync(workspace)
    is_appraising = not wanted and appraise_in_passing(workspace, adapters.models, by_hand=by_hand).will_go_on
    next_key = partial(queue.next_key, workspace.state, workspace.config, is_appraising=is_appraising)
    key = lookup.runnable_key(workspace.state, wanted, or_wrong=True) if wanted else next_key()
    if not key and is_appraising:
        return Outcome("idle", "No idea so far is worth building. Ticks appraise the rest, or run: ghost-es appraise")
    if not key:
        nothing_left = "Nothing is left to build. To see what is held back: ghost-es queue"
        return Outcome("idle", nothing_left if scan.ideas else intake.NOTHING_FOUND)
    queue.refuse_if_held(workspace.state.ideas[key], workspace.config.build)
    if workspace.dry_run:
        return _dry_run(workspace, adapters.seat, adapters.sandbox, adapters.supplier, key)

    try:
        if (source := adapters.supplier.source()) and source.left_out:
            workspace.reporter.note(f"Ghosts see the source without {source.left_out}.")
        require(workspace, adapters, ("inspect", "provenance"), by_hand=by_hand)
        # They may have changed since the first gate. A store that is down delays only the ingest.
        with suppress(Fault):
            check_store_rules(workspace.config, workspace.home, adapters.store.rules())
        require(workspace, adapters, ("executor",), by_hand=by_hand, probe_sandbox=True)
    except Fault as fault:
        return Outcome("aborted", str(fault))
    # The executor gate's build may have used up the month, or overrun its cap.
    decision = decide(workspace.state, workspace.settings, clock.now(), workspace.config, by_hand=by_hand)
    if decision.action == "not_due" or decision.action == "paused":
        return Outcome(decision.action, decision.reason)
    if workspace.state.keys[key].state == "emitted":
        steering.reopen(workspace.log, key)
    return _first_not_declined(workspace, adapters, key, None if wanted else next_key)


def _dry_run(workspace: Workspace, seat: Seat, sandbox: Sandbox, supplier: Supplier, key: str) -> Outcome:
    config, idea, settings = workspace.config, workspace.state.ideas[key], workspace.settings
    held, command = held_for_the_memory(workspace), seat.command_line()
    left = settings.month_cap_micros - workspace.state.spend.month_micros(clock.now())
    plan = {
        "idea": f"{idea.title} ({idea.source or BY_HAND})",
        "seat": config.build.identity + (f", paid by {config.build.payer}" if config.build.payer else ""),
        "command": shlex.join(command) or "none: the seat works in this process",
        "sandbox": f"{sandbox.name} (not covered: {sandbox.gaps()})",
        "source": f"{config.build.source} at {commit[:12]}" if (commit := supplier.head()) else "none",
        "packages": f"from {' and '.join(config.build.packages)}" if config.build.packages else "none",
        "models": f"expand {config.expand.identity}, distil {config.distil.identity}, "
        f"review {config.reviewer.identity if config.reviewer else 'none'}",
        "caps": f"{dollars(settings.run_cap_micros)} for this run, of which {dollars(held)} is held for the memory; "
        f"{dollars(left)} of {dollars(settings.month_cap_micros)} is left this month",
    }
    if config.appraiser and (waiting := len(queue.unappraised(workspace.state, config))):
        plan["appraise"] = f"{waiting:,} not yet appraised by {config.appraiser.identity}, so the idea may change"
    return Outcome("idle", f'Would build "{idea.title}". Nothing was spent or recorded.', key=key, plan=plan)


def _first_not_declined(
    workspace: Workspace, adapters: Adapters, key: str, next_key: Callable[[], str] | None
) -> Outcome:
    """Declined ideas share one slot and one cap with the run that follows them."""
    state, cap_micros, previous = workspace.state, workspace.settings.run_cap_micros, None
    declines_left = dict(MAX_DECLINES)
    while all(declines_left.values()):
        recovery.write_off_lost_work(workspace, key)
        run = Run(workspace, new_run_id(workspace.log), key)
        retry = bool(run.history.failed_seq)
        label = "Retrying" if retry else "Idea"
        workspace.reporter.note(f"\n{label}: {run.idea.title}  ({run.idea.source or BY_HAND})")
        with workspace.log.transaction():
            if pause := state.spend.pause():  # a judge works outside the home's lock
                return Outcome("paused", pause.reason)
            workspace.log.append(RunStarted(key=key, run=run.id, cap_micros=cap_micros, retry=retry, follows=previous))
        outcome = loop.carry_out(run, adapters)
        if outcome.outcome != "declined":
            return outcome
        workspace.reporter.note(f"  Declined. {outcome.reason}")
        cap_micros, previous = cap_micros - state.spend.run_micros(run.id), run.id
        declines_left[run.history.declines[workspace.config.build.offer].by] -= 1
        if not next_key or state.spend.cap_reached() or not (key := next_key()):
            break
    until = "It is offered again if the seat, its model, source or packages changes."
    return replace(outcome, reason=f"{outcome.reason}\n{until}")


def appraise_in_passing(workspace: Workspace, models: Models, *, by_hand: bool) -> Round:
    config, settings = workspace.config, workspace.settings
    is_too_soon = not by_hand and is_backing_off(workspace.state, settings, clock.now())
    if workspace.dry_run or not config.appraiser or is_too_soon:
        return Round()
    done = Appraiser(workspace, models, config.appraiser).round(appraising_cap_micros(settings, config))
    money.pause_if_due(workspace.log)  # only if a call cost more than its worst case
    if done.failure:
        workspace.reporter.warn(f"The appraiser failed, and will be tried again later. {done.failure}")
    elif done.left and not done.appraised:
        workspace.reporter.note("Nothing was appraised: the caps leave no room for that beside a run.")
    return done
