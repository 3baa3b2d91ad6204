"""The ways that a run can end: what each logs, and what it tells a person."""

from ghost_es.core import events as e
from ghost_es.core.errors import AttemptFailed, Declined, PlanFailed
from ghost_es.core.machine import BUILD_DONE, RUNNING
from ghost_es.core.text import redact
from ghost_es.decisions.decide import Ending, Outcome
from ghost_es.money.budget import RUN_CAPS_A_KEY, KeySpent
from ghost_es.pipeline import Run
from ghost_es.pipeline.build import disk_filler
from ghost_es.pipeline.emit import record_if_in_the_sink
from ghost_es.storage import clock

LOG_UNWRITABLE = "The log could not be written, and the disk is probably full.\nFree some space, then run this again."
INTERRUPTED = "Interrupted. No attempt was used, and finished work is kept.\nCarry on with: ghost-es run"


def emitted(run: Run) -> Outcome:
    return _ended(run, "emitted")


def decline(run: Run, why: Declined) -> Outcome:
    declined = e.BuildDeclined(
        key=run.key,
        run=run.id,
        seat=run.config.build.identity,
        reason=str(why),
        offer=run.config.build.offer,
        by="expander" if why.by_expander else "seat",
        may_have_shipped=why.may_have_shipped,
    )
    run.log.append(declined)
    return _ended(run, "declined", declined.reason)


def fail(run: Run, failure: AttemptFailed) -> Outcome:
    """Uses an attempt, and parks the key if that was its last."""
    reason, blames_the_plan = " ".join(failure.args), isinstance(failure, PlanFailed)
    with run.log.transaction():
        if run.history.state in ("measured", "drafted", "distilled") and not blames_the_plan:
            run.log.append(e.ValidationFailed(key=run.key, run=run.id, findings=failure.args))
        else:
            run.log.append(e.BuildFailed(key=run.key, run=run.id, reason=reason, blames_the_plan=blames_the_plan))
        if run.history.attempts_left and not _is_spent(run):
            return _ended(run, "failed", f"{reason}\nIt gets one more attempt, on a later run.")
        return park(run, reason)


def put_off(run: Run, reason: str) -> Outcome:
    """The surroundings failed. A finished build waits for them, for one cadence."""
    run.log.make_room()
    if filler := disk_filler(run):
        return fail(run, AttemptFailed(f"The ghost filled the disk. To go on, delete its large files from {filler}."))
    reason = redact(reason)
    if _is_spent(run) and not record_if_in_the_sink(run):
        return park(run, f"{KeySpent()} Its last trouble: {reason}")
    if run.history.state not in BUILD_DONE or record_if_in_the_sink(run):
        return abort(run, reason)
    open_run = run.state.schedule.get().open_run
    if open_run and open_run.waiting_since and clock.now() - open_run.waiting_since >= run.workspace.settings.cadence_s:
        return park(run, reason)
    run.log.append(e.RunWaiting(key=run.key, run=run.id, reason=reason))
    return _ended(run, "waiting", reason)


def abort(run: Run, reason: str, *, interrupted: bool = False) -> Outcome:
    if record_if_in_the_sink(run) or run.history.state not in RUNNING:  # it came just too late to stop the memory
        return emitted(run)
    run.log.append(e.RunAborted(key=run.key, run=run.id, reason=reason, interrupted=interrupted))
    return _ended(run, "aborted", reason)


def lose_the_build(run: Run, reason: str) -> Outcome:
    """It cannot be measured any more, and that is nobody's fault."""
    reason = f"{reason}\nThe next run builds it again, on the code as it is now."
    aborted = e.RunAborted(key=run.key, run=run.id, reason=reason)
    run.log.append(aborted, e.WorkLost(key=run.key, what="build", reason=reason))
    return _ended(run, "aborted", reason)


def park(run: Run, reason: str) -> Outcome:
    run.log.append(e.KeyParked(key=run.key, run=run.id, reason=reason))
    return _ended(run, "parked", f"{reason}\nTo grant one more attempt: ghost-es unpark {run.key}")


def _is_spent(run: Run) -> bool:
    spent = run.unattended_micros()
    return spent > 0 and spent >= RUN_CAPS_A_KEY * run.workspace.settings.run_cap_micros


def _ended(run: Run, ending: Ending, reason: str = "") -> Outcome:
    run.workspace.logger.info("ended", run=run.id, key=run.key, outcome=ending)
    memory = run.state.memories.get(run.id)
    path = str(run.home.path(memory.file.path)) if memory and memory.file else None
    return Outcome(ending, reason, run.id, run.key, path)
