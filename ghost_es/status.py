"""Status, as a pure function of the projections, the settings and a time."""

from msgspec import Struct

from ghost_es.clock import iso
from ghost_es.events import Gate, Settings
from ghost_es.gates import NEXT_COMMAND
from ghost_es.pipeline.decide import next_due
from ghost_es.projections import State
from ghost_es.projections.gates import GateState
from ghost_es.text import one_line


class Paused(Struct):
    since: str
    run: str
    reason: str


class Parked(Struct):
    key: str
    title: str
    reason: str


class Spent(Struct):
    total_usd: float
    month_usd: float
    reserved_usd: float
    run_cap_usd: float
    month_cap_usd: float


class Status(Struct, kw_only=True):
    attention: list[str]  # what needs a person, each with its next command
    paused: Paused | None
    parked: list[Parked]
    open_run: str | None
    keys: dict[str, int]
    spend: Spent
    next_due: str | None  # None before the first run
    gates: dict[Gate, GateState]
    sandbox: dict[str, str] | None


def status(state: State, settings: Settings, now: int) -> Status:
    timeline, spend, gates = state.schedule.get(), state.spend, state.gates.states(settings)
    pause, executor, due_at = spend.pause(), state.gates.get("executor"), next_due(timeline, settings)
    parked = [Parked(key.key, state.rejections[key.key].title, key.parked_for) for key in state.keys.in_state("parked")]

    attention = [f"Paused. {pause.reason} Next: ghost-es resume"] if pause else []
    attention += [f'Parked: "{p.title}". {one_line(p.reason)} Next: ghost-es unpark {p.key}' for p in parked]
    if timeline.fault:
        attention.append(f"The last run could not go on. {one_line(timeline.fault, 500)}")
    if settings.run_cap_micros > settings.month_cap_micros:
        attention.append("run_usd is above month_usd, so no paid run can start. Change one under [budget].")
    if gate := next((gate for gate, standing in gates.items() if standing != "passed"), None):
        attention.append(f"The {gate} gate is {gates[gate]}, so ticks do not build. Next: {NEXT_COMMAND[gate]}")

    return Status(
        attention=attention,
        paused=Paused(iso(pause.at), pause.run, pause.reason) if pause else None,
        parked=parked,
        open_run=timeline.open_run.run if timeline.open_run else None,
        keys=state.keys.counts(),
        spend=Spent(
            total_usd=spend.total_micros() / 1e6,
            month_usd=spend.month_micros(now) / 1e6,
            reserved_usd=sum(reserved.micros for reserved in spend.reservations.all()) / 1e6,
            run_cap_usd=settings.run_cap_micros / 1e6,
            month_cap_usd=settings.month_cap_micros / 1e6,
        ),
        next_due=iso(due_at) if due_at else None,
        gates=gates,
        sandbox={"name": executor.report["sandbox"], "not_covered": executor.report["not covered"]}
        if executor and not executor.failure
        else None,
    )
