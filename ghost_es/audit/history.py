"""The log as a person reads it: each event with its key's state before and after, its money and its files."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from ghost_es.core import events as e
from ghost_es.core import machine
from ghost_es.core.text import count, dollars, iso, one_line
from ghost_es.decisions.rulings import verb
from ghost_es.projections.spend import is_unmetered

# Where each event names the files that it brought into being, in the home.
MADE_FILES: dict[type[e.Event], tuple[str, ...]] = {
    e.SpecExpanded: ("spec", "plan.document", "plan.diff"),
    e.SpecReused: ("spec", "document", "diff"),
    e.BuildSuspended: ("steps",),
    e.ModelCalled: ("prompt", "answer"),
    e.BuildFinished: ("raw_log", "build.transcript"),
    e.EvidenceMeasured: ("evidence.file", "evidence.second_run", "evidence.team_code"),
    **dict.fromkeys((e.DraftWritten, e.DraftTurnedDown), ("file",)),
    **dict.fromkeys((e.MemoryDistilled, e.MemoryRedistilled, e.LessonConsolidated), ("draft.file",)),
}


class Step(NamedTuple):
    record: e.Record
    before: str | None = None  # None unless it is a step in the life of a key
    after: str | None = None

    def row(self) -> dict[str, Any]:
        files = msgspec.to_builtins(files_of(self.record.event))
        return row(self.record) | {"before": self.before, "after": self.after, "files": files}


def steps(records: Iterable[e.Record]) -> Iterator[Step]:
    states: dict[str, machine.KeyState] = {}
    for record in records:
        if isinstance(event := record.event, e.KeyEvent):
            before = states.get(getattr(event, "inherits", None) or event.key, machine.NEW)
            states[event.key] = machine.next_state(before, type(event).__name__)
            yield Step(record, before, states[event.key])
        else:
            yield Step(record)


def about(names: set[str], told: Iterable[Step]) -> Iterator[Step]:
    """Charges name only their run, and belong to its key's story too. A rejection from intake has its key as its ID."""
    wanted = set(names)
    for step in told:
        if isinstance(event := step.record.event, e.RunStarted) and event.key in names:
            wanted.add(event.run)
        if any(getattr(event, field, None) in wanted for field in ("key", "run", "id")):
            yield step


def files_in_the_home(event: e.Event) -> list[e.File]:
    return [file for field in MADE_FILES.get(type(event), ()) if (file := attrgetter(field)(event))]


def files_of(event: e.Event) -> list[e.File]:
    """Its memory in the sink too, which a store may rewrite."""
    return files_in_the_home(event) + ([memory] if (memory := getattr(event, "memory", None)) else [])


def row(record: e.Record) -> dict[str, Any]:
    data = msgspec.to_builtins(record.event)
    placed = {"seq": record.seq, "type": data.pop("type"), "at": iso(record.at)}
    return placed | {"key": data.pop("key", None), "run": data.pop("run", None), "data": data}


def gist(event: e.Event) -> str:
    person = getattr(event, "who", "")
    return f"{_what_happened(event)}  (by {person})".lstrip() if person else _what_happened(event)


def _what_happened(event: e.Event) -> str:
    match event:
        case e.IdeaSeen():
            return f"{event.key}  {one_line(event.idea.title, 80)}"
        case e.IdeaAppraised():
            return f"{event.key}  {event.kind}, worth {event.worth}. {event.reason}"
        case e.AppraisingStopped():
            return one_line(f"{event.left:,} left. {event.failure}", 200)
        case e.RunStarted():
            return f"{event.key}  run {event.run}, which may cost {dollars(event.cap_micros)}"
        case e.SpecExpanded():
            return f"by {event.plan.expander}"
        case e.BuildStarted():
            given = event.inputs or e.BuildInputs()
            extras = [f"the team's code at {given.commit[:12]}"] if given.commit else []
            extras += [count(len(given.packages), "package")] if given.packages else []
            return f"{event.seat}, under {event.sandbox}" + (f", with {' and '.join(extras)}" if extras else "")
        case e.BuildFinished():
            return f"{count(event.build.files, 'file')} in {event.build.path}"
        case e.EvidenceMeasured():
            return f"{event.evidence.verdict}, on {event.evidence.level} evidence"
        case e.ValidationFailed() | e.DraftTurnedDown():
            return one_line(" ".join(event.findings), 120)
        case e.DraftReviewed(review=None):
            return "no answer that could be used"
        case e.DraftReviewed(review=e.Review() as review):
            missed = "" if review.tests_the_reason else ", beside the point"
            return f"by {review.reviewer}: {count(len(event.faults), 'fault')}, control {review.control}{missed}"
        case e.MemoryDistilled() | e.MemoryRedistilled():
            return f"by {event.draft.distiller}"
        case e.MemoryEmitted():
            return event.memory.path
        case e.MemoryAdopted():
            return event.draft.file.path
        case e.MemoryScored():
            return " ".join(map(str, event.scores))
        case e.CostCharged(micros=0) if is_unmetered(event.model):
            return f"not measured, for {event.stage}"
        case e.CostReserved() | e.CostCharged():
            return f"{dollars(event.micros)} for {event.stage}"
        case e.ModelCalled():
            tokens = ", ".join(f"{number:,} {kind}" for kind, number in event.tokens.items()) or "not told"
            paid = "cost not measured" if is_unmetered(event.model) else dollars(event.micros)
            cost = f"{event.took_ms / 1000:.1f} s, {paid}"
            told = f"{event.stage} by {event.model}: {cost}, tokens {tokens}"
            return one_line(f"{told}. {event.failure}".removesuffix(". "), 240)
        case e.CostCorrected():
            return one_line(f"{dollars(event.micros)} in {event.month} {event.reason}", 120)
        case e.RejectionRecorded():
            return f"{event.rejection.id}  {one_line(event.rejection.title, 80)}"
        case e.RejectionAppealed():
            return one_line(f"by {event.by}: {event.reason} {event.evidence.path if event.evidence else ''}", 200)
        case e.BugFound():
            return f"{event.id}  {one_line(event.bug.title, 100)}"
        case e.BugReviewed():
            return one_line(f"{event.id}  {'real' if event.is_real else 'not agreed'}. {event.reason}", 160)
        case e.BugRetested():
            return f"{event.id}  {event.status} at {event.commit[:10]}"
        case e.MemoryRetested():
            return f"{event.result} at {event.commit[:10]}"
        case e.RulingMade() | e.RulingTakenIn():
            return event.ruling.name
        case e.RulingLeft():
            return event.name
        case e.RulingsApplied():
            last = (each.decision for each in event.rulings[-3:])
            ruled = "; ".join(f"{verb(each)}: {gist(each)}" for each in last if isinstance(each, e.Event))
            return one_line(f"{event.id}  {ruled or 'no ruling is left'}", 400)
        case e.ProposalMatched():
            return event.action
        case e.GatePassed() | e.GateFailed():
            return event.gate
    key = "" if isinstance(event, e.RunEvent) else getattr(event, "key", "")
    return one_line(f"{key} {getattr(event, 'reason', '')}", 120)
