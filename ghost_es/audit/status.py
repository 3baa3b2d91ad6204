"""Status: a pure function of the projections, the settings and a time; and what must be looked up now."""

from collections.abc import Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ghost_es.backlog import team
from ghost_es.core.events import Gate, Settings
from ghost_es.core.text import count, iso, one_line
from ghost_es.decisions.attention import Need, needs, reason_for
from ghost_es.decisions.decide import HOUR_S, next_due
from ghost_es.decisions.queue import worth_building
from ghost_es.money import firmness
from ghost_es.projections import State
from ghost_es.projections.gates import GateState
from ghost_es.projections.spend import month_of, unmeasured_stages
from ghost_es.provenance import drift
from ghost_es.provenance.drift import edited_under_appeal
from ghost_es.provenance.sink import exposure
from ghost_es.schedule.gates import what_to_change
from ghost_es.storage import clock
from ghost_es.storage.files import disk_bytes
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

SILENT_TIMER_S = 3 * HOUR_S


class Paused(Struct):
    since: str
    run: str
    reason: str


class Item(Struct):
    key: str
    title: str
    reason: str


class Spent(Struct):
    total_usd: float
    month_usd: float
    notional_usd: float  # the part of this month's that a subscription covered
    reserved_usd: float
    run_cap_usd: float
    month_cap_usd: float
    not_measured: list[str]  # the stages whose cost total_usd leaves out
    month_not_measured: list[str]


class Status(Struct, kw_only=True):
    attention: list[str]  # what needs a person, each with its next command
    labels: list[str]  # the same, in a word or two each
    paused: Paused | None
    parked: list[Item]
    appeals: list[Item]
    open_run: str | None
    keys: dict[str, int]
    worthy: int | None  # how many unbuilt ideas are worth building; None before any appraisal
    spend: Spent
    next_due: str | None  # None before the first run
    gates: dict[Gate, GateState]
    sandbox: dict[str, str] | None


class Live(Struct, kw_only=True):
    home: str
    attention: list[str]
    disk_bytes: int
    last_tick: str | None
    config_not_yet_logged: bool
    cap: str | None  # how firmly it holds


def status(state: State, settings: Settings, now: int, edited: Collection[str] = ()) -> Status:
    schedule, spend, needed = state.schedule.get(), state.spend, list(needs(state, settings, now, edited))
    pause, executor, due_at = spend.pause(), state.gates.get("executor"), next_due(schedule, settings, now)
    appealed = (standing for standing in state.rejections.appealed() if standing.holds(now))
    unmeasured = spend.unmeasured()
    return Status(
        attention=[need.text for need in needed],
        labels=[need.label for need in needed],
        paused=Paused(iso(pause.at), pause.run, pause.reason) if pause else None,
        parked=[Item(key.key, state.ideas[key.key].title, key.parked_for) for key in state.keys.in_state("parked")],
        appeals=[Item(s.rejection.id, s.rejection.title, reason_for(s.appeal, edited)) for s in appealed if s.appeal],
        open_run=schedule.open_run.run if schedule.open_run else None,
        keys=state.keys.counts(),
        worthy=worth_building(state),
        spend=Spent(
            total_usd=spend.total_micros() / 1e6,
            month_usd=spend.month_micros(now) / 1e6,
            notional_usd=spend.notional_micros(now) / 1e6,
            reserved_usd=spend.reserved_micros() / 1e6,
            run_cap_usd=settings.run_cap_micros / 1e6,
            month_cap_usd=settings.month_cap_micros / 1e6,
            not_measured=unmeasured_stages(unmeasured),
            month_not_measured=unmeasured_stages(charge for charge in unmeasured if charge.month == month_of(now)),
        ),
        next_due=iso(due_at) if due_at else None,
        gates=state.gates.states(settings),
        sandbox={"name": executor.report["sandbox"], "not_covered": executor.report["not covered"]}
        if executor and not executor.failure
        else None,
    )


def status_now(workspace: Workspace) -> Status:
    with workspace.log.snapshot() as state:
        return status(state, settings_in_force(workspace), clock.now(), edited_under_appeal(workspace))


def settings_in_force(workspace: Workspace) -> Settings:
    """Caps and cadence as logged; gates against the config as it is, since an edit makes them stale at once."""
    return replace(workspace.state.schedule.get().settings or workspace.settings, gates=workspace.settings.gates)


def live(workspace: Workspace) -> Live:
    ticked_at, _ = _last_tick(workspace.home)
    return Live(
        home=str(workspace.home.root),
        attention=[need.text for need in live_needs(workspace)],
        disk_bytes=disk_bytes(workspace.home.ghosts),
        last_tick=iso(ticked_at) if ticked_at else None,
        config_not_yet_logged=workspace.state.schedule.get().settings not in (None, workspace.settings),
        cap=firmness(workspace.config),
    )


def live_needs(workspace: Workspace) -> list[Need]:
    (ticked_at, error), timer, found = _last_tick(workspace.home), workspace.state.gates.get("timer"), []
    if missing := what_to_change(workspace.config, by_hand=False):
        found.append(Need("", "needs a model", one_line(missing, 1000)))
    elif error:
        found.append(Need("", "cannot tick", f"The last tick was refused. {one_line(error, 500)}"))
    if timer and (silent_s := clock.now() - max(ticked_at, timer.at)) > SILENT_TIMER_S:
        text = f"The timer has not ticked for {silent_s // HOUR_S} hours."
        found.append(Need("", f"timer stopped: no tick for {silent_s // HOUR_S} h", text, "ghost-es timer show"))
    if workspace.config.appraiser and (appraising := workspace.state.appraisals.progress()).failure:
        found.append(Need("", "appraiser failed", f"The appraiser failed. {appraising.failure}", "ghost-es appraise"))
    if exposed := exposure(workspace.config, workspace.home):
        found.append(Need("", "home inside a layer", one_line(exposed, 1000)))
    if trouble := workspace.home.noted("hook-trouble"):
        text = f"The agent's hook failed, and told it nothing of {one_line(trouble)}"
        found.append(Need("", "agent's hook failed", text))
    if warning := workspace.home.file_system_warning():
        found.append(Need("", "network home", warning))
    found += [Need("", "rulings left out", problem) for problem in team.unused(workspace)]
    return [*found, *_sink_needs(workspace)]


def _sink_needs(workspace: Workspace) -> Iterator[Need]:
    if drift.is_settled(workspace):
        return
    missing, returned = drift.drift_of(workspace)
    if missing and not drift.is_in_reach(workspace):
        text = f"The sink {workspace.sink} is gone. Mount it, or make the folder and its memories are put back."
        yield Need("", "sink gone", one_line(text, 1000), "ghost-es tick")
        return
    lost = [run for run in missing if not workspace.home.is_as_logged(workspace.state.memories[run].draft.file)]
    for run in lost:
        text = f"Memory {run} has left the sink, and the home's copy is gone or changed. Restore it, or give it up."
        yield Need("", "memory lost", text, f"ghost-es feedback {run} wrong")
    if to_put_back := len(missing) - len(lost):
        text = f"The sink lacks {count(to_put_back, 'file')} that this home made. A tick puts that right."
        yield Need("", "memory missing", text, "ghost-es tick")
    if returned:
        text = f"The sink again holds {count(len(returned), 'retired file')}. A tick puts that right."
        yield Need("", "retired memory in the sink", text, "ghost-es tick")


def _last_tick(home: Home) -> tuple[int, str]:
    at, _, error = home.noted("last-tick").partition(" ")
    return (int(at), error) if at.isdecimal() else (0, "")
