"""Every rejection and how it stands. It is no blacklist: one can be appealed, lifted, superseded or expire."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.core.idea import Idea, Rejection
from ghost_es.core.text import as_sentences
from ghost_es.projections.table import Storage, Table

Status = Literal["standing", "appealed", "lifted", "superseded", "withdrawn", "expired"]


class RejectionState(Struct, kw_only=True):
    rejection: Rejection
    ruling: Status = "standing"
    listed: bool = True
    appeal: e.RejectionAppealed | None = None
    appealed_seq: int = 0
    ruled_seq: int = 0  # when a person last did
    changed_seq: int = 0

    def status(self, now: int) -> Status:
        if self.ruling in ("lifted", "superseded"):
            return self.ruling
        if self.rejection.expires_at is not None and self.rejection.expires_at <= now:
            return "expired"
        return self.ruling if self.listed else "withdrawn"

    def holds(self, now: int) -> bool:
        return self.status(now) in ("standing", "appealed")


class Rejections(Table[RejectionState]):
    concerns = (e.IdeaSeen, e.IdeaWithdrawn, e.IdeaUnlisted, e.IdeaSuperseded, e.RejectionRecorded, e.RejectionEvent)

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, "rejections", RejectionState)

    def appealed(self) -> list[RejectionState]:
        return self.where("ruling = 'appealed'")

    def rulings(self) -> dict[str, Status]:
        """Of those that do not simply stand."""
        query = "SELECT id, ruling FROM rejections WHERE ruling IN ('appealed', 'lifted', 'superseded')"
        return dict(self.db.execute(query))

    def last_change(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(changed_seq), 0) FROM rejections").get)

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.IdeaSeen() if not event.idea.source and self.get(event.key):  # it was recorded by hand
                return
            case e.IdeaSeen():
                rejection = _from_idea(event.idea)
                earlier = self.get(event.inherits or event.key) or RejectionState(rejection=rejection)
                standing = replace(earlier, rejection=rejection, listed=True)
            case e.IdeaWithdrawn() | e.IdeaUnlisted() | e.IdeaSuperseded():
                standing = self[event.key]
                standing.listed = False
            case e.RejectionRecorded():
                standing = RejectionState(rejection=event.rejection)
            case e.RejectionAppealed():
                standing = self[event.id]
                standing.ruling, standing.appeal, standing.appealed_seq = "appealed", event, record.seq
            case e.AppealWithdrawn():
                standing = self[event.id]
                standing.ruling, standing.appeal = "standing", None
            case e.RejectionUpheld() | e.RejectionLifted() | e.RejectionSuperseded():
                standing = self[event.id]
                standing.ruling, standing.appeal, standing.ruled_seq = _RULINGS[type(event)], None, record.seq
            case _:
                return
        standing.changed_seq = record.seq
        self.put(standing.rejection.id, standing)


_RULINGS: dict[type, Status] = {
    e.RejectionUpheld: "standing",
    e.RejectionLifted: "lifted",
    e.RejectionSuperseded: "superseded",
}


def _from_idea(idea: Idea) -> Rejection:
    """A document is a team's decision, so its authority is the council's."""
    return Rejection(
        id=idea.key,
        title=idea.title,
        sketch=idea.sketch,
        reason=as_sentences(idea.reasons),
        chosen=idea.chosen,
        authority="council",
        source=f"{idea.source}:{idea.line}",
        date=idea.date,
        context=idea.problem,
    )
