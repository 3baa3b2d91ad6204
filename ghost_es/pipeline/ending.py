"""The ways that a run can end: what each logs, and what it tells a person."""

from ghost_es import clock
from ghost_es import events as e
from ghost_es.machine import BUILD_DONE, RUNNING
from ghost_es.pipeline.emit import adopt
from ghost_es.pipeline.outcome import Ending, Outcome
from ghost_es.pipeline.run import Run
from ghost_es.pipeline.transcript import redact

LOG_UNWRITABLE = "The log could not be written, and the disk is probably full.\nFree some space, then run this again."
INTERRUPTED = "Interrupted. No attempt was used, and finished work is kept.\nCarry on with: ghost-es run"


def emitted(run: Run) -> Outcome:
    return _ended(run, "emitted")


def decline(run: Run, reason: str) -> Outcome:
    run.app.log.append(e.BuildDeclined(key=run.key, run=run.id, seat=run.app.config.build.identity, reason=reason))
    return _ended(run, "declined", reason)


def fail(run: Run, *findings: str) -> Outcome:
    """Uses an attempt, and parks the key if that was its last."""
    log, reason = run.app.log, " ".join(findings)
    with log.transaction():
        if run.history.evidence:
            log.append(e.ValidationFailed(key=run.key, run=run.id, findings=findings))
        else:
            log.append(e.BuildFailed(key=run.key, run=run.id, reason=reason))
        if run.history.attempts_left:
            return _ended(run, "failed", f"{reason}\nIt gets one more attempt, on a later run.")
        return _park(run, reason)


def put_off(run: Run, reason: str) -> Outcome:
    """The surroundings failed. A finished build waits for them, for one cadence."""
    run.app.home.ballast.unlink(missing_ok=True)
    reason = redact(reason)
    if run.history.state not in BUILD_DONE or adopt(run):
        return abort(run, reason)
    open_run = run.app.log.state.schedule.get().open_run
    if open_run and open_run.waiting_since and clock.now() - open_run.waiting_since >= run.app.settings.cadence_s:
        return _park(run, reason)
    run.app.log.append(e.RunWaiting(key=run.key, run=run.id, reason=reason))
    return _ended(run, "waiting", reason)


def abort(run: Run, reason: str) -> Outcome:
    if adopt(run) or run.history.state not in RUNNING:  # it came just too late to stop the memory
        return emitted(run)
    run.app.log.append(e.RunAborted(key=run.key, run=run.id, reason=reason))
    return _ended(run, "aborted", reason)


def _park(run: Run, reason: str) -> Outcome:
    run.app.log.append(e.KeyParked(key=run.key, run=run.id, reason=reason))
    return _ended(run, "parked", f"{reason}\nTo grant one more attempt: ghost-es unpark {run.key}")


def _ended(run: Run, ending: Ending, reason: str = "") -> Outcome:
    run.app.logger.info("ended", run=run.id, key=run.key, outcome=ending)
    memory = run.app.log.state.memories.get(run.id)
    path = str(run.app.home.path(memory.file.path)) if memory and memory.file else None
    return Outcome(ending, reason, run.id, run.key, path)
