"""Whether a tick appraises, and with how much of the month. Pure, and cheap enough for a tick with nothing due."""

from ghost_es.core.config import Config
from ghost_es.core.events import Settings
from ghost_es.decisions.decide import HOUR_S, SLACK_S
from ghost_es.projections import State


def month_cap_micros(settings: Settings, config: Config) -> int:
    """What appraising unasked may bring the month to: the cap of one run is left for that run."""
    return settings.month_cap_micros - settings.run_cap_micros if config.paid else settings.month_cap_micros


def is_backing_off(state: State, settings: Settings, now: int) -> bool:
    progress = state.appraisals.progress()
    if not progress.failure:
        return False
    return 0 <= now - progress.at < min(HOUR_S << (progress.failures_in_a_row - 1), settings.cadence_s) - SLACK_S


def goes_on_between_runs(state: State, settings: Settings, now: int, config: Config) -> bool:
    if not (config.appraiser and state.appraisals.progress().left) or is_backing_off(state, settings, now):
        return False
    return not config.may_cost(config.appraiser) or state.spend.month_micros(now) < month_cap_micros(settings, config)
