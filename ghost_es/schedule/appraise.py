"""The round of appraising that a tick or a run does unasked."""

from ghost_es import money
from ghost_es.backlog.appraiser import Appraiser, Round
from ghost_es.decisions import appraising
from ghost_es.ports.models import Models
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace


def appraise_in_passing(workspace: Workspace, models: Models, *, by_hand: bool) -> Round:
    config, settings = workspace.config, workspace.settings
    is_too_soon = not by_hand and appraising.is_backing_off(workspace.log.state, settings, clock.now())
    if workspace.dry_run or not config.appraiser or is_too_soon:
        return Round()
    done = Appraiser(workspace, models, config.appraiser).round(appraising.month_cap_micros(settings, config))
    money.pause_if_due(workspace.log)  # only if a call cost more than its worst case
    if done.failure:
        workspace.reporter.warn(f"The appraiser failed, and will be tried again later. {done.failure}")
    elif done.left and not done.appraised:
        workspace.reporter.note("Nothing was appraised: the caps leave no room for that beside a run.")
    return done
