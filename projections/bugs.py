"""Each bug that a ghost proved in the team's code, and what has become of it."""

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.projections.table import Storage, Table


class BugState(Struct, kw_only=True):
    bug: e.Bug
    run: str  # that found it
    status: e.BugStatus = "open"
    review: e.BugReviewed | None = None
    present_at: str  # the last commit at which it was seen
    tested_at: str  # the last commit that its script was run against
    retested: int = 0  # when that was, if ever again
    reason: str = ""  # it is broken or dismissed
    opened_seq: int
    was_fixed: bool = False  # ever
    since: str = ""  # the commit at which it was first seen to be fixed, or last seen to be broken

    @property
    def is_reviewed(self) -> bool:
        return self.review is not None and self.review.is_real is True


class Bugs(Table[BugState]):
    concerns = (e.BugEvent,)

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
        elif isinstance(event, e.BugEvent):
            _evolve(state := self[event.id], record)
        self.put(state.bug.id, state)


def _evolve(state: BugState, record: e.Record) -> None:
    match event := record.event:
        case e.BugReviewed():
            state.review = event
        case e.BugDismissed():
            state.status, state.reason = "dismissed", event.reason
        case e.BugRetested() if state.status != "dismissed":
            state.was_fixed |= event.status == "fixed"
            if event.status == "open":
                state.present_at = event.commit
                state.opened_seq = record.seq if state.status != "open" and state.was_fixed else state.opened_seq
            if not (state.status == event.status == "fixed"):
                state.since = event.commit
            state.status, state.reason = event.status, event.reason
            state.tested_at, state.retested = event.commit, record.at
