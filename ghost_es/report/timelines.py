"""Where the time and the money went: in each stage of each run, and in each month."""

import calendar
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ghost_es.audit.history import gist
from ghost_es.core import events as e
from ghost_es.projections import State
from ghost_es.projections.spend import Charge, month_of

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


class Step(Struct, frozen=True):
    at: int
    name: str
    gist: str
    spent_micros: int | None  # the run's total so far, if this event added to it


class StageTotal(Struct):
    took_s: int | None = None  # None if the log does not time it apart from the others
    micros: int = 0
    is_measured: bool = True


class Timeline(Struct, kw_only=True):
    run: str
    key: str
    title: str
    started_at: int
    last_at: int
    stage: e.Stage = "expand"  # that it has reached
    stages: dict[str, StageTotal]
    outcome: str = ""
    why: str = ""  # it ended with no memory, in full
    cost_micros: int = 0
    steps: list[Step] = []
    left_out: int = 0  # steps, from the middle

    @property
    def took_s(self) -> int:
        return sum(stage.took_s or 0 for stage in self.stages.values())

    @property
    def is_measured(self) -> bool:
        return all(stage.is_measured for stage in self.stages.values())


def timelines(records: Iterable[e.Record], state: State) -> list[Timeline]:
    """The newest first."""
    runs: dict[str, Timeline] = {}
    for record in records:
        if isinstance(event := record.event, e.RunStarted):
            runs[event.run] = Timeline(
                run=event.run,
                key=event.key,
                title=state.ideas[event.key].title,
                started_at=record.at,
                last_at=record.at,
                stages=defaultdict(StageTotal),
            )
        if timeline := runs.get(getattr(event, "run", "")):
            _time(timeline, record)
            _extend(timeline, record)
    for charge in state.spend.charges():
        if timeline := runs.get(charge.run):
            timeline.stages[charge.stage].micros += charge.micros
            timeline.stages[charge.stage].is_measured &= charge.is_measured
    return list(reversed(runs.values()))


def _time(timeline: Timeline, record: e.Record) -> None:
    """A wait between two ticks is no work, and a score or a correction may come months later."""
    if isinstance(event := record.event, e.RunEvent | e.ModelCalled) and timeline.outcome in ("open", "waiting"):
        if timeline.outcome == "open" and not isinstance(event, e.RunResumed):
            stage = timeline.stages[event.stage if isinstance(event, e.ModelCalled) else timeline.stage]
            stage.took_s = (stage.took_s or 0) + max(record.at - timeline.last_at, 0)
        timeline.last_at, timeline.stage = record.at, _BEGINS.get(type(event), timeline.stage)


def _extend(timeline: Timeline, record: e.Record) -> None:
    event, spent_micros = record.event, None
    if type(event) in _OUTCOMES:
        timeline.outcome = _OUTCOMES[type(event)]
        timeline.why = (
            " ".join(event.findings) if isinstance(event, e.ValidationFailed) else getattr(event, "reason", "")
        )
    if isinstance(event, e.CostCharged | e.CostCorrected) and event.micros:
        spent_micros = timeline.cost_micros = timeline.cost_micros + event.micros
    timeline.steps.append(Step(record.at, type(event).__name__, gist(event), spent_micros))
    if len(timeline.steps) > 2 * STEPS_AT_EACH_END:
        del timeline.steps[STEPS_AT_EACH_END]
        timeline.left_out += 1


CHARTED = 12


class Month(Struct, frozen=True, kw_only=True):
    id: str  # YYYY-MM
    micros: int
    notional_micros: int
    is_measured: bool
    cap_micros: int | None  # None before the home had one

    @property
    def name(self) -> str:
        return calendar.month_abbr[int(self.id[-2:])]

    @property
    def is_over(self) -> bool:
        return self.cap_micros is not None and self.micros > self.cap_micros


class Spending(Struct, frozen=True):
    charted: list[Month]  # the last year, ending with this month
    charged: list[Month]  # every month with a charge

    @property
    def peak_micros(self) -> int:
        return max(1, *(max(month.micros, month.cap_micros or 0) for month in self.charted))


def spending(records: Iterable[e.Record], charges: list[Charge], cap_now_micros: int, now: int) -> Spending:
    caps = {
        month_of(r.at): r.event.settings.month_cap_micros for r in records if isinstance(r.event, e.SettingsChanged)
    }
    caps[month_of(now)] = cap_now_micros
    spent: Counter[str] = Counter()
    notional: Counter[str] = Counter()
    unmeasured = {charge.month for charge in charges if not charge.is_measured}
    for charge in charges:
        spent[charge.month] += charge.micros
        notional[charge.month] += charge.micros if charge.notional else 0

    def month(id: str) -> Month:
        cap = caps.get(max((since for since in caps if since <= id), default=""))
        # A correction can take off more than was billed.
        part = min(notional[id], spent[id])
        return Month(id=id, micros=spent[id], notional_micros=part, is_measured=id not in unmeasured, cap_micros=cap)

    charged = [month(id) for id in sorted(spent) if spent[id] or id in unmeasured]
    return Spending([month(id) for id in _ending_with(month_of(now))], charged)


def _ending_with(last: str) -> list[str]:
    year, month = map(int, last.split("-"))
    end = year * 12 + month
    return [f"{number // 12:04}-{number % 12 + 1:02}" for number in range(end - CHARTED, end)]
