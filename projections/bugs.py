"""Each bug that a ghost proved in the team's code, and what has become of it."""

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.core.text import iso
from ghost_es.projections.table import Storage, Table


class BugState(Struct, kw_only=True):
    bug: e.Bug
    run: str  # that found it
    is_from_elsewhere: bool = False
    status: e.BugStatus = "open"
    as_tested: e.BugStatus = "open"  # which a dismissal hides
    changed_seq: int = 0  # when a retest last changed that
    review: e.BugReviewed | None = None
    reviews: int = 0
    present_at: str  # the last commit at which it was seen
    tested_at: str  # the last commit that its script was run against
    opened: tuple[str, ...] | None = None  # the files that it read then
    retested: int = 0  # when that was, if ever again
    reason: str = ""  # it is broken or dismissed
    opened_seq: int
    was_fixed: bool = False  # ever
    since: str = ""  # the commit at which it was first seen to be fixed, or last seen to be broken

    @property
    def awaits_review(self) -> bool:
        """An answer that could not be used is asked for once more."""
        return not self.is_from_elsewhere and (not self.review or (self.review.is_real is None and self.reviews < 2))

    @property
    def is_reviewed(self) -> bool:
        return self.review is not None and self.review.is_real is True


class Bugs(Table[BugState]):
    concerns = (e.BugEvent, e.RulingsApplied)

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, "bugs", BugState)

    def listed(self, *statuses: e.BugStatus) -> list[BugState]:
        """The newest first. One that the reviewer turned down is kept only so that it is known again."""
        found = self.where(f"status IN ({', '.join('?' * len(statuses))})", *statuses) if statuses else self.all()
        listed = (each for each in found if not (each.review and each.review.is_real is False))
        return sorted(listed, key=lambda each: -each.opened_seq)

    def apply(self, record: e.Record) -> None:
        event = record.event
        if isinstance(event, e.BugFound):
            commit = event.bug.inputs.commit or ""
            state = BugState(bug=event.bug, run=event.run, present_at=commit, tested_at=commit, opened_seq=record.seq)
            state.is_from_elsewhere, state.opened = event.is_from_elsewhere, event.bug.opened
        elif isinstance(event, e.BugEvent):
            _evolve(state := self[event.id], record)
        elif isinstance(event, e.RulingsApplied) and (ruled_on := self.get(event.id)):
            _obey(state := ruled_on, event.rulings, record)
        else:
            return
        self.put(state.bug.id, state)


def _obey(state: BugState, rulings: tuple[e.Ruling, ...], record: e.Record) -> None:
    """The finder's retest counts until this home has made a later one."""
    if state.status == "dismissed":
        state.status, state.reason = state.as_tested, ""
    for ruling in rulings:
        decision = ruling.decision
        is_outdated = not state.is_from_elsewhere or ruling.at < iso(state.retested)
        if isinstance(decision, e.BugEvent) and not (isinstance(decision, e.BugRetested) and is_outdated):
            _evolve(state, e.Record(record.seq, state.retested, decision))


def _evolve(state: BugState, record: e.Record) -> None:
    match event := record.event:
        case e.BugReviewed():
            state.review, state.reviews = event, state.reviews + 1
        case e.BugDismissed():
            state.status, state.reason = "dismissed", event.reason
        case e.BugRetested() if state.status != "dismissed":
            state.was_fixed |= event.status == "fixed"
            if event.status == "open":
                state.present_at = event.commit
                state.opened_seq = record.seq if state.status != "open" and state.was_fixed else state.opened_seq
            if not (state.status == event.status == "fixed"):
                state.since = event.commit
            if event.status != state.status:
                state.changed_seq = record.seq
            state.status, state.as_tested, state.reason = event.status, event.status, event.reason
            state.tested_at, state.retested, state.opened = event.commit, record.at, event.opened
