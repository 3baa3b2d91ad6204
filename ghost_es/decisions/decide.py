"""What a tick does next, and how it ended: pure functions of the projections, the settings and a time."""

from typing import Literal

from msgspec import Struct

from ghost_es.core.config import Config
from ghost_es.core.events import Settings
from ghost_es.core.text import dollars, iso
from ghost_es.projections import State
from ghost_es.projections.schedule import ScheduleState

Ending = Literal[
    "emitted", "not_due", "idle", "busy", "failed", "parked", "declined", "aborted", "waiting", "paused", "gated"
]
HOUR_S = 3600
SLACK_S = 300  # or a run that started a second late would push each later one back an hour
MAX_BACKOFF_S = 24 * HOUR_S


class Outcome(Struct, frozen=True):
    outcome: Ending
    reason: str = ""
    run: str | None = None
    key: str | None = None
    memory: str | None = None
    plan: dict[str, str] | None = None  # of a dry run
    bugs: tuple[dict[str, str], ...] = ()  # those that were found, or came back: the id, title and first file of each

    @property
    def exit_code(self) -> int:
        if self.outcome in ("paused", "gated"):
            return 3
        return 0 if self.outcome in ("emitted", "not_due", "idle", "busy") else 1


class NextStep(Struct, frozen=True):
    action: Literal["start", "continue", "not_due", "paused"]
    reason: str = ""


def decide(state: State, settings: Settings, now: int, config: Config, *, by_hand: bool) -> NextStep:
    schedule = state.schedule.get()
    due_at = next_due(schedule, settings, now)
    due = by_hand or due_at is None or now >= due_at
    pause = state.spend.pause()
    if schedule.open_run and due and not (pause and any(map(config.may_cost, config.writers))):
        return NextStep("continue")  # even in a pause, if what is left to do costs nothing
    if pause:
        return NextStep("paused", f"{pause.reason}\nNothing is built until you run: ghost-es resume")
    if due_at and not due:
        return NextStep("not_due", f"The next run is due at {iso(due_at)}.")
    if config.paid and (shortfall := month_shortfall(state, settings, now)):
        return NextStep("not_due", shortfall)
    return NextStep("start")


def next_due(schedule: ScheduleState, settings: Settings, now: int) -> int | None:
    """None means at once."""
    waits = []
    if schedule.slot_at is not None and not schedule.open_run:
        waits.append(schedule.slot_at + _less_slack(settings.cadence_s))
        # The clock once went back from `future`. If it is now past that again with no run in between, it jumped forward
        # and was right the first time, so the cadence counts from the run that started then.
        if (future := schedule.future_slot_at) and schedule.slot_at + settings.cadence_s < future <= now + SLACK_S:
            waits.append(future + _less_slack(settings.cadence_s))
    if schedule.faults_in_a_row:
        backoff_s = min(HOUR_S << (schedule.faults_in_a_row - 1), MAX_BACKOFF_S, settings.cadence_s)
        waits.append(schedule.fault_at + _less_slack(backoff_s))
    return max(waits, default=None)


def clock_went_back(schedule: ScheduleState, now: int) -> bool:
    return max(schedule.slot_at or 0, schedule.fault_at) > now + SLACK_S


def month_shortfall(state: State, settings: Settings, now: int) -> str:
    left = max(settings.month_cap_micros - state.spend.month_micros(now), 0)
    if settings.run_cap_micros <= left:
        return ""
    return (
        f"A run may cost {dollars(settings.run_cap_micros)}, and {dollars(left)} is left this month.\n"
        "Wait for the next month, or change run_usd or month_usd under [budget]."
    )


def _less_slack(wait_s: int) -> int:
    return wait_s - min(SLACK_S, wait_s // 10)


def appraising_cap_micros(settings: Settings, config: Config) -> int:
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
    return not config.may_cost(config.appraiser) or state.spend.month_micros(now) < appraising_cap_micros(
        settings, config
    )
