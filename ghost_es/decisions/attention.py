"""What needs a person, the most urgent first. A pure function of the projections, the settings and a time."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ghost_es.core.events import Gate, RejectionAppealed, Ruling, Settings
from ghost_es.core.text import as_sentences, one_line
from ghost_es.decisions.rulings import subject_of, verb
from ghost_es.projections import State
from ghost_es.projections.gates import GateState

UNREVIEWED_BUG = "unreviewed bug"  # of which agents are not told
NEXT_COMMAND: dict[Gate, str] = {
    "inspect": "ghost-es gate inspect",
    "provenance": "ghost-es gate provenance",
    "executor": "ghost-es gate executor",
    "score": "ghost-es run",
    "timer": "ghost-es timer enable",
}
WAITS_FOR: dict[Gate, str] = {
    "inspect": "your documents and the folder for memories have been checked",
    "provenance": "a test has shown that your store keeps each memory marked as synthetic",
    "executor": "the builder has made a trial build in the sandbox",
    "score": "you have read a memory and scored it as worth keeping",
    "timer": "you turn the timer on",
}
STANDING: dict[GateState, str] = {"passed": "passed", "open": "to do", "stale": "to do again", "failed": "failed"}


class Need(NamedTuple):
    cause: str  # the same for as long as it is the same trouble, so that a hook hears of it once
    label: str  # for the status line
    trouble: str
    command: str = ""  # what to run next
    is_news: bool = True  # the hook should hear of it
    choices: tuple[tuple[str, str], ...] = ()  # each way to decide it, and the command for that
    about: str = ""  # the bug, or the run of the memory, to read first

    @property
    def text(self) -> str:
        first = f"{self.trouble} Next: {self.command}" if self.command else self.trouble
        return "\n".join([first, *(f"{choice}: {command}" for choice, command in self.choices)])


def why_gated(gate: Gate, standing: GateState) -> str:
    since = {"stale": " That was done once, but the settings have changed.", "failed": " The last try failed."}
    return f"Nothing is built unattended until {WAITS_FOR[gate]}.{since.get(standing, '')}"


def next_command(gate: Gate, state: State, settings: Settings) -> str:
    """A memory that is waiting for its score saves paying for another."""
    for memory in reversed(state.memories.emitted()) if gate == "score" else ():
        if memory.draft.makers == settings.gates["score"] and not (memory.scores or memory.retired):
            return f"ghost-es score {memory.run}"
    return NEXT_COMMAND[gate]


def reason_for(appeal: RejectionAppealed, edited: Collection[str]) -> str:
    """A ghost's appeal vouches for its memory. `edited` has the runs whose memory is no longer what was reviewed."""
    if appeal.run in edited:
        return "Its ghost refuted the team's reason. Its memory was edited since, and now counts as unreviewed."
    return appeal.reason


def _told(ruling: Ruling) -> str:
    return f'"{verb(ruling.decision)}" by {getattr(ruling.decision, "who", "") or "a ghost"} at {ruling.at}'


def needs(state: State, settings: Settings, now: int, edited: Collection[str] = ()) -> Iterator[Need]:
    schedule, owed = state.schedule.get(), state.outbox.get()
    for found in state.bugs.listed("open"):
        bug, label = found.bug, "bug" if found.is_reviewed else UNREVIEWED_BUG
        news = f"A fixed {label} is back" if found.was_fixed else label.capitalize()
        text = f"{news} in {bug.files[0]}, at commit {found.present_at[:10]}: {as_sentences([bug.title])}"
        if not found.review:
            text += " Agents are not told of it until a run has had it reviewed, by the model under [review]."
        yield Need(f"bug:{bug.id}:{found.opened_seq}", label, text, f"ghost-es bugs show {bug.id}", about=bug.id)
    if pause := state.spend.pause():
        yield Need(f"paused:{pause.run}:{pause.at}", "PAUSED", f"Paused. {pause.reason}", "ghost-es resume")
    for key in (key for key in state.keys.in_state("parked") if not key.skipped):
        text = f'Parked: "{state.ideas[key.key].title}". {one_line(key.parked_for)}'
        yield Need(f"parked:{key.key}:{key.parked_seq}", "parked", text, f"ghost-es unpark {key.key}")
    if schedule.fault:
        text = f"The last run could not go on. {one_line(schedule.fault, 500)}"
        yield Need(f"fault:{schedule.first_fault_at}", "last run aborted", text, is_news=not schedule.was_interrupted)
    if settings.run_cap_micros > settings.month_cap_micros:
        text = "run_usd is above month_usd, so no paid run can start. Change one under [budget]."
        yield Need(f"caps:{settings.run_cap_micros}:{settings.month_cap_micros}", "caps disagree", text)

    gates = state.gates.states(settings)
    if gate := next((gate for gate, standing in gates.items() if standing != "passed"), None):
        text = why_gated(gate, gates[gate])
        cause = f"gate:{gate}:{gates[gate]}:{settings.gates[gate]}"
        command = next_command(gate, state, settings)
        yield Need(cause, f"{gate} {STANDING[gates[gate]]}", text, command, is_news=gates["timer"] != "open")
    if owed.ingest_failure:
        text = f"The store has not taken in the latest memory; each tick tries again. {owed.ingest_failure}"
        yield Need(f"ingest:{owed.ingest_failed_seq}", "ingest failed", text)
    if owed.hook_failure:
        yield Need("hook", "hook failed", f"A hook failed; each tick tries again. {owed.hook_failure}", is_news=False)
    for key in state.keys.perhaps_shipped():
        standing = state.rejections[key.key]
        if standing.holds(now) and standing.ruled_seq < key.shipped_seq:
            why = next(decline.reason for decline in reversed(key.declines.values()) if decline.may_have_shipped)
            text = f'"{one_line(standing.rejection.title, 80)}" may have shipped since it was rejected. {why}'
            choices = _rulings(key.key, lift="If it has shipped", uphold="If it has not")
            yield Need(f"shipped:{key.key}:{key.shipped_seq}", "may have shipped", text, choices=choices)
    for winner, loser in state.rulings.ties():
        text = (
            f'Two rulings on "{one_line(winner.about, 80)}" did not know of each other. '
            f"{_told(winner)} counts, and not {_told(loser)}. "
            f"To settle it, decide on {subject_of(winner.decision)} again, either way."
        )
        yield Need(f"tie:{winner.name}:{loser.name}", "rulings disagree", text)
    for standing in state.rejections.appealed():
        if standing.appeal and standing.holds(now):
            id, appeal = standing.rejection.id, standing.appeal
            text = f'Appealed: "{one_line(standing.rejection.title, 80)}". {one_line(reason_for(appeal, edited))}'
            text += f" ({appeal.who})" if appeal.who else ""
            yield Need(
                f"appeal:{appeal.id}:{standing.appealed_seq}",
                "appealed",
                text,
                f"ghost-es show {appeal.run}" if appeal.run else "",
                choices=_rulings(id, lift="To allow the design", uphold="To keep it rejected"),
                about=appeal.run or "",
            )


def _rulings(id: str, *, lift: str, uphold: str) -> tuple[tuple[str, str], ...]:
    return (lift, f"ghost-es rejections lift {id}"), (uphold, f"ghost-es rejections uphold {id}")
