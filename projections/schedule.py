"""When runs happened, which one is open, and the settings in force."""

from msgspec import Struct, field

from ghost_es.core import events as e
from ghost_es.core.machine import Refused
from ghost_es.projections.table import ONLY, Storage, Table

_ENDINGS = (e.MemoryEmitted, e.BuildFailed, e.ValidationFailed, e.BuildDeclined, e.KeyParked, e.WorkLost)


class OpenRun(Struct, kw_only=True):
    run: str
    key: str
    shared_micros: int  # of its cap, what the declined ideas before it spent
    retry: bool
    waiting_for: str = ""  # empty while it works, so an open run that nobody holds has crashed
    waiting_since: int | None = None
    crashes: dict[e.Stage, int] = field(default_factory=dict)


class ScheduleState(Struct, kw_only=True):
    settings: e.Settings | None = None
    open_run: OpenRun | None = None
    slot_at: int | None = None
    previous_slot_at: int | None = None  # what an aborted run gives back
    future_slot_at: int | None = None  # when the last run started, by a clock that has since gone back
    faults_in_a_row: int = 0
    fault_at: int = 0
    first_fault_at: int = 0
    fault: str = ""
    was_interrupted: bool = False  # the fault was only a signal
    last_fresh_seq: int = 0  # where the last first attempt at an idea ended


class Schedule:
    concerns = (e.SettingsChanged, e.ClockWentBack, e.RunStarted, e.RunResumed, e.RunWaiting, e.RunAborted, *_ENDINGS)

    def __init__(self, storage: Storage) -> None:
        self._table = Table(storage, "schedule", ScheduleState)

    def get(self) -> ScheduleState:
        return self._table.get(ONLY) or ScheduleState()

    def apply(self, record: e.Record) -> None:
        schedule = self.get()
        _evolve(schedule, record)
        self._table.put(ONLY, schedule)


def _evolve(schedule: ScheduleState, record: e.Record) -> None:
    run = schedule.open_run
    match event := record.event:
        case e.SettingsChanged():
            schedule.settings = event.settings
        case e.ClockWentBack():
            schedule.future_slot_at = schedule.future_slot_at or schedule.slot_at
            schedule.slot_at = schedule.slot_at and min(schedule.slot_at, record.at)
            schedule.fault_at = min(schedule.fault_at, record.at)
            if run and run.waiting_since:
                run.waiting_since = min(run.waiting_since, record.at)
        case e.RunStarted() if run:
            raise Refused("RunStarted", f"while run {run.run} is open")
        case e.RunStarted():
            shared = schedule.settings.run_cap_micros - event.cap_micros if schedule.settings else 0
            schedule.open_run = OpenRun(run=event.run, key=event.key, shared_micros=shared, retry=event.retry)
            if not event.follows:
                schedule.previous_slot_at, schedule.slot_at = schedule.slot_at, record.at
                schedule.future_slot_at = None
        case e.RunResumed() if run:
            run.waiting_for = ""
            if event.crashed_in:
                run.crashes[event.crashed_in] = run.crashes.get(event.crashed_in, 0) + 1
        case e.RunWaiting() if run:
            run.waiting_for, run.waiting_since = event.reason, run.waiting_since or record.at
            _note_fault(schedule, event.reason, record.at)
        case e.RunAborted():
            schedule.open_run, schedule.slot_at = None, schedule.previous_slot_at
            _note_fault(schedule, event.reason, record.at, was_interrupted=event.interrupted)
        case e.MemoryEmitted() | e.BuildFailed() | e.ValidationFailed():
            if run and not run.retry:
                schedule.last_fresh_seq = record.seq
            _close(schedule)
        case e.BuildDeclined():
            _close(schedule)
        case e.WorkLost() if not run:  # nothing is wrong with the surroundings, so there is nothing to wait for
            _close(schedule)
        case e.KeyParked() if run and run.key == event.key:
            _close(schedule)


def _note_fault(schedule: ScheduleState, reason: str, at: int, *, was_interrupted: bool = False) -> None:
    schedule.first_fault_at = schedule.first_fault_at if schedule.faults_in_a_row else at
    schedule.faults_in_a_row += 1
    schedule.fault, schedule.fault_at, schedule.was_interrupted = reason, at, was_interrupted


def _close(schedule: ScheduleState) -> None:
    schedule.open_run, schedule.faults_in_a_row, schedule.fault = None, 0, ""
