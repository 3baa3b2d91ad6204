"""When runs happened, which one is open, and the settings in force."""

from msgspec import Struct, field

from ghost_es import events as e
from ghost_es.projections.table import ONLY, Storage, Table

_ENDINGS = (e.MemoryEmitted, e.BuildFailed, e.ValidationFailed, e.BuildDeclined, e.KeyParked)


class OpenRun(Struct, kw_only=True):
    run: str
    key: str
    shared_micros: int  # of its cap, what the declined ideas before it spent
    retry: bool
    waiting_for: str = ""  # empty while it works, so an open run that nobody holds has crashed
    waiting_since: int | None = None
    crashes: dict[e.Stage, int] = field(default_factory=dict)


class Timeline(Struct, kw_only=True):
    settings: e.Settings | None = None
    open_run: OpenRun | None = None
    slot_at: int | None = None
    previous_slot_at: int | None = None  # what an aborted run gives back
    future_slot_at: int | None = None  # when the last run started, by a clock that has since gone back
    faults_in_a_row: int = 0
    fault_at: int = 0
    first_fault_at: int = 0
    fault: str = ""
    last_fresh_seq: int = 0  # where the last first attempt at an idea ended


class Schedule:
    concerns = (e.SettingsChanged, e.ClockWentBack, e.RunStarted, e.RunResumed, e.RunWaiting, e.RunAborted, *_ENDINGS)

    def __init__(self, storage: Storage) -> None:
        self._table = Table(storage, "schedule", Timeline)

    def get(self) -> Timeline:
        return self._table.get(ONLY) or Timeline()

    def apply(self, record: e.Record) -> None:
        timeline = self.get()
        _evolve(timeline, record)
        self._table.put(ONLY, timeline)


def _evolve(timeline: Timeline, record: e.Record) -> None:
    run = timeline.open_run
    match event := record.event:
        case e.SettingsChanged():
            timeline.settings = event.settings
        case e.ClockWentBack():
            timeline.future_slot_at = timeline.future_slot_at or timeline.slot_at
            timeline.slot_at = timeline.slot_at and min(timeline.slot_at, record.at)
            timeline.fault_at = min(timeline.fault_at, record.at)
            if run and run.waiting_since:
                run.waiting_since = min(run.waiting_since, record.at)
        case e.RunStarted():
            shared = timeline.settings.run_cap_micros - event.cap_micros if timeline.settings else 0
            timeline.open_run = OpenRun(run=event.run, key=event.key, shared_micros=shared, retry=event.retry)
            if not event.follows:
                timeline.previous_slot_at, timeline.slot_at = timeline.slot_at, record.at
                timeline.future_slot_at = None
        case e.RunResumed() if run:
            run.waiting_for = ""
            if event.crashed_in:
                run.crashes[event.crashed_in] = run.crashes.get(event.crashed_in, 0) + 1
        case e.RunWaiting() if run:
            run.waiting_for, run.waiting_since = event.reason, run.waiting_since or record.at
            _note_fault(timeline, event.reason, record.at)
        case e.RunAborted():
            timeline.open_run, timeline.slot_at = None, timeline.previous_slot_at
            _note_fault(timeline, event.reason, record.at)
        case e.MemoryEmitted() | e.BuildFailed() | e.ValidationFailed():
            if run and not run.retry:
                timeline.last_fresh_seq = record.seq
            _close(timeline)
        case e.BuildDeclined():
            _close(timeline)
        case e.KeyParked() if run and run.key == event.key:
            _close(timeline)


def _note_fault(timeline: Timeline, reason: str, at: int) -> None:
    timeline.first_fault_at = timeline.first_fault_at if timeline.faults_in_a_row else at
    timeline.faults_in_a_row += 1
    timeline.fault, timeline.fault_at = reason, at


def _close(timeline: Timeline) -> None:
    timeline.open_run, timeline.faults_in_a_row, timeline.fault = None, 0, ""
