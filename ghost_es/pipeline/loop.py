"""A whole run. The key's state names the next stage, so carrying on after a crash is the same as starting."""

from contextlib import suppress

import apsw

from ghost_es.core.errors import AttemptFailed, Declined, GhostError, SourceGone, describe_os_error
from ghost_es.core.machine import RUNNING
from ghost_es.decisions.decide import Outcome
from ghost_es.money.budget import KeySpent
from ghost_es.pipeline import Run, bugs, ending, recovery
from ghost_es.pipeline.build import build
from ghost_es.pipeline.distil import distil
from ghost_es.pipeline.emit import emit
from ghost_es.pipeline.expand import expand
from ghost_es.pipeline.rerun import rerun
from ghost_es.pipeline.review import review
from ghost_es.ports import Adapters


def carry_out(run: Run, adapters: Adapters, *, is_resumed: bool = False) -> Outcome:
    try:
        if is_resumed:
            recovery.resume(run)
        while run.history.state in RUNNING:
            _next_stage(run, adapters)
    except Declined as why:
        _save_the_bugs(run, adapters)
        return ending.decline(run, why)
    except AttemptFailed as failure:
        _save_the_bugs(run, adapters)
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


def _next_stage(run: Run, adapters: Adapters) -> None:
    run.workspace.logger.info("stage", run=run.id, key=run.key, stage=recovery.STAGE_AFTER[run.history.state])
    match run.history.state:
        case "started":
            expand(run, adapters.models, adapters.seat, adapters.sandbox, adapters.supplier)
        case "specified":
            build(run, adapters.seat, adapters.sandbox, adapters.supplier)
        case "built":
            _find_bugs(run, adapters)
            rerun(run, adapters.sandbox, adapters.supplier)
        case "measured":
            distil(run, adapters.models)
        case "drafted":
            review(run, adapters.models)  # which may send the draft back
        case "distilled":
            emit(run)
        case state:
            raise AssertionError(f"No stage starts from {state}.")


def _find_bugs(run: Run, adapters: Adapters) -> None:
    if not run.history.evidence:
        bugs.prove_bugs(run, adapters.sandbox, adapters.supplier)
    bugs.review_bugs(run, adapters.models, adapters.supplier)


def _save_the_bugs(run: Run, adapters: Adapters) -> None:
    """A builder that failed or declined may have found some first. Nothing here changes how its run ends."""
    if run.history.state == "building":
        with suppress(GhostError, OSError, KeyboardInterrupt):
            _find_bugs(run, adapters)
