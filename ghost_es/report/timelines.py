"""Each run's events, with the time and the money that it had taken by then."""

from collections.abc import Iterable

from msgspec import Struct

from ghost_es.audit.history import gist
from ghost_es.core import events as e
from ghost_es.projections import State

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


class Step(Struct, frozen=True):
    at: int
    name: str
    gist: str
    spent_micros: int | None  # the run's total so far, if this event changed it


class Timeline(Struct, kw_only=True):
    run: str
    title: str
    started_at: int
    took_s: int = 0
    outcome: str = ""
    cost_micros: int = 0
    steps: list[Step] = []
    left_out: int = 0  # steps, from the middle


def timelines(records: Iterable[e.Record], state: State) -> list[Timeline]:
    """The newest first."""
    runs: dict[str, Timeline] = {}
    for record in records:
        if isinstance(event := record.event, e.RunStarted):
            runs[event.run] = Timeline(run=event.run, title=state.ideas[event.key].title, started_at=record.at)
        if timeline := runs.get(getattr(event, "run", "")):
            _extend(timeline, record)
    return list(reversed(runs.values()))


def _extend(timeline: Timeline, record: e.Record) -> None:
    event, spent_micros = record.event, None
    timeline.outcome = _OUTCOMES.get(type(event), timeline.outcome)
    if isinstance(event, e.RunEvent):  # a score or a correction may come months later
        timeline.took_s = max(record.at - timeline.started_at, 0)
    if isinstance(event, e.CostCharged | e.CostCorrected):
        spent_micros = timeline.cost_micros = timeline.cost_micros + event.micros
    timeline.steps.append(Step(record.at, type(event).__name__, gist(event), spent_micros))
    if len(timeline.steps) > 2 * STEPS_AT_EACH_END:
        del timeline.steps[STEPS_AT_EACH_END]
        timeline.left_out += 1
