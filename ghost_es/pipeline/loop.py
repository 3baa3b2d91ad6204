"""A whole run. The key's state names the next stage, so carrying on after a crash is the same as starting."""

from collections.abc import Callable

import apsw

from ghost_es.core import events as e
from ghost_es.core.errors import AttemptFailed, Declined, GhostError, SourceGone, describe_os_error
from ghost_es.core.outcome import Outcome
from ghost_es.money.budget import KeySpent
from ghost_es.pipeline import ending
from ghost_es.pipeline.build import adopt_build, build
from ghost_es.pipeline.distil import distil, review
from ghost_es.pipeline.emit import emit
from ghost_es.pipeline.expand import expand
from ghost_es.pipeline.rerun import rerun
from ghost_es.pipeline.run import Run
from ghost_es.ports import Adapters

MAX_CRASHES = 3
# From a key's state to its next stage, and the adapters that the stage is handed.
STAGES: dict[str, tuple[e.Stage, Callable[[Run, Adapters], None]]] = {
    "started": ("expand", lambda run, a: expand(run, a.models, a.seat, a.sandbox, a.supplier)),
    "specified": ("build", lambda run, a: build(run, a.seat, a.sandbox, a.supplier)),
    "building": ("build", lambda run, a: adopt_build(run)),  # only after a crash
    "built": ("rerun", lambda run, a: rerun(run, a.sandbox, a.supplier)),
    "measured": ("distil", lambda run, a: distil(run, a.models)),
    "drafted": ("review", lambda run, a: review(run, a.models)),  # which may send it back
    "distilled": ("emit", lambda run, a: emit(run)),
}


def carry_out(run: Run, adapters: Adapters) -> Outcome:
    try:
        while run.history.state in STAGES:
            name, stage = STAGES[run.history.state]
            run.workspace.logger.info("stage", run=run.id, key=run.key, stage=name)
            stage(run, adapters)
    except Declined as why:
        return ending.decline(run, why)
    except AttemptFailed as failure:
        return ending.fail(run, failure)
    except KeySpent as spent:
        return ending.park(run, str(spent))
    except SourceGone as gone:
        return ending.lose_the_build(run, str(gone))
    except GhostError as fault:
        return ending.put_off(run, str(fault))
    except OSError as error:
        return ending.put_off(run, describe_os_error(error))
    except (apsw.FullError, apsw.IOError):
        return ending.put_off(run, ending.LOG_UNWRITABLE)
    except KeyboardInterrupt:
        return ending.abort(run, ending.INTERRUPTED, interrupted=True)
    return ending.emitted(run)


def take_up(run: Run, adapters: Adapters) -> Outcome:
    """Goes on with the run that the log shows as open. Unless it was waiting, its process died."""
    open_run = run.workspace.log.state.schedule.get().open_run
    assert open_run
    if run.history.state == "building":
        return carry_out(run, adapters)
    crashed_in = None if open_run.waiting_for else STAGES[run.history.state][0]
    if crashed_in and open_run.crashes.get(crashed_in, 0) + 1 >= MAX_CRASHES:
        return ending.fail(run, AttemptFailed(f"The {crashed_in} stage crashed {MAX_CRASHES} times."))
    run.workspace.log.append(e.RunResumed(key=run.key, run=run.id, crashed_in=crashed_in))
    return carry_out(run, adapters)
