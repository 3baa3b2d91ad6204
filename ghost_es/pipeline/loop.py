"""A whole run. The key's state names the next stage, so carrying on after a crash is the same as starting."""

from collections.abc import Callable

import apsw

from ghost_es import clock
from ghost_es import events as e
from ghost_es.errors import AttemptFailed, Declined, GhostError, describe_os_error
from ghost_es.machine import BUILD_DONE, RUNNING
from ghost_es.pipeline.build import build
from ghost_es.pipeline.distil import distil
from ghost_es.pipeline.emit import adopt, emit
from ghost_es.pipeline.expand import expand
from ghost_es.pipeline.outcome import Ending, Outcome
from ghost_es.pipeline.rerun import rerun
from ghost_es.pipeline.run import Run
from ghost_es.pipeline.transcript import redact

MAX_CRASHES = 3
STAGES: dict[str, tuple[e.Stage, Callable[[Run], None]]] = {
    "started": ("expand", expand),
    "specified": ("build", build),
    "built": ("rerun", rerun),
    "measured": ("distil", distil),  # which validates each draft
    "distilled": ("emit", emit),
}


def carry_out(run: Run) -> Outcome:
    try:
        while run.history.state in STAGES:
            name, stage = STAGES[run.history.state]
            run.app.logger.info("stage", run=run.id, key=run.key, stage=name)
            stage(run)
    except Declined as why:
        run.app.log.append(
            e.BuildDeclined(key=run.key, run=run.id, seat=run.app.config.build.identity, reason=str(why))
        )
        return _ended(run, "declined", str(why))
    except AttemptFailed as failure:
        return _fail(run, *failure.args)
    except GhostError as fault:
        return _put_off(run, str(fault))
    except OSError as error:
        return _put_off(run, describe_os_error(error))
    except (apsw.FullError, apsw.IOError):
        return _put_off(
            run, "The log could not be written, and the disk is probably full.\nFree some space, then run this again."
        )
    except KeyboardInterrupt:
        return _abort(run, "Interrupted. No attempt was used, and finished work is kept.\nCarry on with: ghost-es run")
    return _ended(run, "emitted")


def take_up(run: Run) -> Outcome:
    """Goes on with the run that the log shows as open. Unless it was waiting, its process died."""
    open_run = run.app.log.state.schedule.get().open_run
    assert open_run
    if adopt(run):
        return _ended(run, "emitted")
    if run.history.state == "building":
        return _fail(run, "The build was cut off by a crash.")
    crashed_in = None if open_run.waiting_for else STAGES[run.history.state][0]
    if crashed_in and open_run.crashes.get(crashed_in, 0) + 1 >= MAX_CRASHES:
        return _fail(run, f"The {crashed_in} stage crashed {MAX_CRASHES} times.")
    run.app.log.append(e.RunResumed(key=run.key, run=run.id, crashed_in=crashed_in))
    return carry_out(run)


def _fail(run: Run, *findings: str) -> Outcome:
    log, reason = run.app.log, " ".join(findings)
    with log.transaction():
        if run.history.evidence:
            log.append(e.ValidationFailed(key=run.key, run=run.id, findings=findings))
        else:
            log.append(e.BuildFailed(key=run.key, run=run.id, reason=reason))
        if run.history.attempts_left:
            return _ended(run, "failed", f"{reason}\nIt gets one more attempt, on a later run.")
        return _park(run, reason)


def _park(run: Run, reason: str) -> Outcome:
    run.app.log.append(e.KeyParked(key=run.key, run=run.id, reason=reason))
    return _ended(run, "parked", f"{reason}\nTo grant one more attempt: ghost-es unpark {run.key}")


def _put_off(run: Run, reason: str) -> Outcome:
    """The surroundings failed. A finished build waits for them, for one cadence."""
    run.app.home.ballast.unlink(missing_ok=True)
    reason = redact(reason)
    if run.history.state not in BUILD_DONE or adopt(run):
        return _abort(run, reason)
    open_run = run.app.log.state.schedule.get().open_run
    if open_run and open_run.waiting_since and clock.now() - open_run.waiting_since >= run.app.settings.cadence_s:
        return _park(run, reason)
    run.app.log.append(e.RunWaiting(key=run.key, run=run.id, reason=reason))
    return _ended(run, "waiting", reason)


def _abort(run: Run, reason: str) -> Outcome:
    if adopt(run) or run.history.state not in RUNNING:  # it came just too late to stop the memory
        return _ended(run, "emitted")
    run.app.log.append(e.RunAborted(key=run.key, run=run.id, reason=reason))
    return _ended(run, "aborted", reason)


def _ended(run: Run, ending: Ending, reason: str = "") -> Outcome:
    run.app.logger.info("ended", run=run.id, key=run.key, outcome=ending)
    memory = run.app.log.state.memories.get(run.id)
    path = str(run.app.home.path(memory.file.path)) if memory and memory.file else None
    return Outcome(ending, reason, run.id, run.key, path)
