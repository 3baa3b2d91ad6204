"""Where the time and the money went: in each stage of each run, and in each month."""

import calendar
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ghost_es.audit.history import gist
from ghost_es.core import events as e
from ghost_es.projections import State
from ghost_es.projections.spend import Charge, month_of

CHARTED_MONTHS = 12
STEPS_AT_EACH_END = 20  # a paid seat logs two events for each of its calls
_OUTCOMES: dict[type[e.Event], str] = {
    e.RunStarted: "open",
    e.RunResumed: "open",
    e.RunWaiting: "waiting",
    e.RunAborted: "aborted",
    e.BuildDeclined: "declined",
    e.BuildFailed: "failed",
    e.ValidationFailed: "failed",
    e.KeyParked: "parked",
    e.MemoryEmitted: "emitted",
}
_BEGINS: dict[type[e.Event], e.Stage] = {
    e.RunStarted: "expand",
    e.SpecExpanded: "build",
    e.SpecReused: "build",
    e.BuildFinished: "rerun",
    e.BuildReused: "rerun",
    e.EvidenceMeasured: "distil",
    e.EvidenceReused: "distil",
    e.DraftWritten: "review",
    e.DraftTurnedDown: "distil",
}


class Happening(Struct, frozen=True):
    at: int
    name: str
    gist: str
    spent_micros: int | None  # the run's total so far, if this event added to it


class StageTotal(Struct):
    took_s: int | None = None  # None if the log does not time it apart from the others
    micros: int = 0
    is_measured: bool = True


class Timeline:
    def __init__(self, started: e.RunStarted, title: str, at: int) -> None:
        self.run, self.key, self.title = started.run, started.key, title
        self.started_at = self._last_at = at
        self._stage: e.Stage = "expand"  # that it has reached
        self.stages: dict[str, StageTotal] = defaultdict(StageTotal)
        self.outcome = ""
        self.why = ""  # it ended with no memory, in full
        self.cost_micros = 0
        self.steps: list[Happening] = []
        self.left_out = 0  # steps, from the middle

    @property
    def took_s(self) -> int:
        return sum(stage.took_s or 0 for stage in self.stages.values())

    @property
    def is_measured(self) -> bool:
        return all(stage.is_measured for stage in self.stages.values())

    def add(self, event: e.Event, at: int) -> None:
        # A wait between two ticks is no work, and a score or a correction may come months later.
        if isinstance(event, e.RunEvent | e.ModelCalled) and self.outcome in ("open", "waiting"):
            if self.outcome == "open" and not isinstance(event, e.RunResumed):
                stage = self.stages[event.stage if isinstance(event, e.ModelCalled) else self._stage]
                stage.took_s = (stage.took_s or 0) + max(at - self._last_at, 0)
            self._last_at, self._stage = at, _BEGINS.get(type(event), self._stage)
        if type(event) in _OUTCOMES:
            self.outcome = _OUTCOMES[type(event)]
            findings = event.findings if isinstance(event, e.ValidationFailed) else ()
            self.why = getattr(event, "reason", " ".join(findings))
        spent_micros = event.micros if isinstance(event, e.CostCharged | e.CostCorrected) else 0
        self.cost_micros += spent_micros
        self.steps.append(Happening(at, type(event).__name__, gist(event), self.cost_micros if spent_micros else None))
        if len(self.steps) > 2 * STEPS_AT_EACH_END:
            del self.steps[STEPS_AT_EACH_END]
            self.left_out += 1


def timelines(records: Iterable[e.Record], state: State) -> list[Timeline]:
    """The newest first."""
    runs: dict[str, Timeline] = {}
    for record in records:
        if isinstance(event := record.event, e.RunStarted):
            runs[event.run] = Timeline(event, state.ideas[event.key].title, record.at)
        if timeline := runs.get(getattr(event, "run", "")):
            timeline.add(event, record.at)
    for charge in state.spend.charges():
        if timeline := runs.get(charge.run):
            timeline.stages[charge.stage].micros += charge.micros
            timeline.stages[charge.stage].is_measured &= charge.is_measured
    return list(reversed(runs.values()))


class Month:
    def __init__(self, id: str, charges: list[Charge], caps: dict[str, int]) -> None:
        """`caps` has each by the month in which it was set."""
        charges = [charge for charge in charges if charge.month == id]
        self.id = id  # YYYY-MM
        self.name = calendar.month_abbr[int(id[-2:])]
        self.micros = sum(charge.micros for charge in charges)
        # A correction can take off more than was billed.
        self.notional_micros = min(sum(charge.micros for charge in charges if charge.notional), self.micros)
        self.is_measured = all(charge.is_measured for charge in charges)
        self.cap_micros = caps.get(max((since for since in caps if since <= id), default=""))  # None before the first
        self.is_over = self.cap_micros is not None and self.micros > self.cap_micros


class Spending:
    def __init__(self, records: Iterable[e.Record], charges: list[Charge], cap_now_micros: int, now: int) -> None:
        caps = {}
        for record in records:
            if isinstance(record.event, e.SettingsChanged):
                caps[month_of(record.at)] = record.event.settings.month_cap_micros
        caps[month_of(now)] = cap_now_micros
        self.charted = [Month(id, charges, caps) for id in _ending_with(month_of(now))]
        months = (Month(id, charges, caps) for id in sorted({charge.month for charge in charges}))
        self.charged = [month for month in months if month.micros or not month.is_measured]
        self.peak_micros = max(1, *(max(month.micros, month.cap_micros or 0) for month in self.charted))


def _ending_with(last: str) -> list[str]:
    year, month = map(int, last.split("-"))
    end = year * 12 + month
    return [f"{number // 12:04}-{number % 12 + 1:02}" for number in range(end - CHARTED_MONTHS, end)]
