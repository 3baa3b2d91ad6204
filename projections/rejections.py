"""Every rejection and how it stands. It is no blacklist: one can be appealed, lifted, superseded or expire."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.core.idea import Idea, Rejection
from ghost_es.core.text import as_sentences
from ghost_es.projections.appraisals import Appraisals
from ghost_es.projections.schedule import Schedule
from ghost_es.projections.table import Storage, Table

Status = Literal["standing", "appealed", "lifted", "superseded", "withdrawn", "dismissed", "expired"]
MAY_HAVE_SHIPPED = ("lifted", "superseded")  # so it is never built: its memory would say that it never did


class RejectionState(Struct, kw_only=True):
    rejection: Rejection
    ruled_as: Status = "standing"
    is_by_hand: bool = False
    is_in_the_corpus: bool = True
    is_dismissed: bool = False  # as no rejected design, by a person or by the appraiser
    by_intake: Rejection | None = None  # kept once a ghost's account has corrected it
    appeal: e.RejectionAppealed | None = None
    appealed_seq: int = 0
    ruled_seq: int = 0  # when a person last did
    ruled_in: str = ""  # the name of that ruling, if the team's were applied
    changed_seq: int = 0

    @property
    def listed(self) -> bool:
        return self.is_in_the_corpus and not self.is_dismissed

    def status(self, now: int) -> Status:
        if self.ruled_as in MAY_HAVE_SHIPPED:
            return self.ruled_as
        if self.rejection.expires_at is not None and self.rejection.expires_at <= now:
            return "expired"
        if not self.is_in_the_corpus:
            return "withdrawn"
        return "dismissed" if self.is_dismissed else self.ruled_as

    def holds(self, now: int) -> bool:
        return self.status(now) in ("standing", "appealed")


class Rejections(Table[RejectionState]):
    concerns = (
        *(e.IdeaSeen, e.IdeaWithdrawn, e.IdeaUnlisted, e.IdeaSuperseded, e.RejectionRecorded, e.RejectionEvent),
        *(e.IdeaAppraised, e.IdeaDismissed, e.IdeaUndismissed, e.KeyPinned, e.SpecExpanded, e.DraftReviewed),
        e.RulingsApplied,
    )

    def __init__(self, storage: Storage, appraisals: Appraisals, schedule: Schedule) -> None:
        super().__init__(storage, "rejections", RejectionState)
        self._appraisals, self._schedule = appraisals, schedule

    def appealed(self) -> list[RejectionState]:
        return self.where("ruled_as = 'appealed'")

    def withdrawals(self, run: str, reason: str) -> list[e.AppealWithdrawn]:
        """Of each appeal that rests on this run's memory."""
        resting = (each for each in self.appealed() if each.appeal and each.appeal.run == run)
        return [e.AppealWithdrawn(id=each.rejection.id, reason=reason) for each in resting]

    def ruled(self) -> dict[str, Status]:
        """Of those that do not simply stand."""
        ruled = "ruled_as IN ('appealed', 'lifted', 'superseded', 'withdrawn')"
        return dict(self.db.execute(f"SELECT id, ruled_as FROM rejections WHERE {ruled}"))

    def last_change(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(changed_seq), 0) FROM rejections").get)

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.IdeaSeen() if not event.idea.source and self.get(event.key):  # it was recorded by hand
                return
            case e.IdeaSeen():
                standing = _seen_again(self.get(event.inherits or event.key), _from_idea(event.idea))
            case e.IdeaWithdrawn() | e.IdeaUnlisted() | e.IdeaSuperseded():
                standing = self[event.key]
                standing.is_in_the_corpus = False
            case e.IdeaAppraised() | e.IdeaDismissed() | e.IdeaUndismissed() | e.KeyPinned():
                known = self.get(event.key)
                if not known or known.is_dismissed == self._appraisals.of(event.key).is_no_rejection:
                    return  # so check's index is not made again
                standing = known
            case e.SpecExpanded(plan=e.Plan(account=account)) if account.parts and not self[event.key].is_by_hand:
                standing = self[event.key]
                standing.by_intake = standing.by_intake or standing.rejection
                standing.rejection = _corrected(standing.by_intake, account)
            case e.DraftReviewed() if event.quotes and (run := self._schedule.get().open_run) and run.run == event.run:
                standing = self[run.key]
                if not standing.by_intake:
                    return
                standing.rejection = _without_faults(standing.rejection, standing.by_intake, event.quotes)
            case e.RejectionRecorded():
                standing = RejectionState(rejection=event.rejection, is_by_hand=True)
            case e.RejectionAppealed():
                standing = self[event.id]
                standing.ruled_as, standing.appeal, standing.appealed_seq = "appealed", event, record.seq
            case e.AppealWithdrawn():
                standing = self[event.id]
                standing.ruled_as, standing.appeal = "standing", None
            case e.RejectionUpheld() | e.RejectionLifted() | e.RejectionSuperseded():
                standing = self[event.id]
                standing.ruled_as, standing.appeal, standing.ruled_seq = _RULINGS[type(event)], None, record.seq
            case e.RulingsApplied() if ruled := _as_ruled(self.get(event.id), event.rulings, record.seq):
                standing = ruled
            case _:
                return
        standing.is_dismissed = self._appraisals.of(standing.rejection.id).is_no_rejection
        standing.changed_seq = record.seq
        self.put(standing.rejection.id, standing)


_RULINGS: dict[type, Status] = {
    e.RejectionUpheld: "standing",
    e.RejectionLifted: "lifted",
    e.RejectionSuperseded: "superseded",
}


def _as_ruled(before: RejectionState | None, rulings: tuple[e.Ruling, ...], seq: int) -> RejectionState | None:
    recorded = [each.decision.rejection for each in rulings if isinstance(each.decision, e.RejectionRecorded)]
    if not (before := before or (RejectionState(rejection=recorded[-1], is_by_hand=True) if recorded else None)):
        return None
    after = replace(before, ruled_as="standing", appeal=None, ruled_seq=0, ruled_in="")
    if after.is_by_hand:
        after.rejection, after.is_in_the_corpus = recorded[-1] if recorded else after.rejection, bool(recorded)
    for ruling in rulings:
        match decision := ruling.decision:
            case e.RejectionAppealed():
                after.ruled_as, after.appeal = "appealed", decision
                after.appealed_seq = before.appealed_seq if decision == before.appeal else seq
            case e.AppealWithdrawn() if after.appeal:
                after.ruled_as, after.appeal = "standing", None
            case e.RejectionUpheld() | e.RejectionLifted() | e.RejectionSuperseded():
                after.ruled_as, after.appeal, after.ruled_in = _RULINGS[type(decision)], None, ruling.name
                after.ruled_seq = before.ruled_seq if ruling.name == before.ruled_in else seq
    return replace(after, ruled_as="withdrawn", appeal=None) if after.is_by_hand and not recorded else after


_FIELDS: dict[e.Part, str] = {"problem": "context", "design": "sketch", "reason": "reason", "chosen": "chosen"}


def _corrected(by_intake: Rejection, account: e.Account) -> Rejection:
    """The document's own words stay beside each sentence, since a proposal may repeat them."""
    texts = {_FIELDS[part]: "" for part in account.unstated if part != "design"}
    for part, said in account.parts.items():
        texts[_FIELDS[part]] = said.sentence if said.quote in said.sentence else f'{said.sentence} "{said.quote}"'
    return replace(by_intake, **texts)


def _without_faults(corrected: Rejection, by_intake: Rejection, quotes: tuple[str, ...]) -> Rejection:
    """A memory opens with the account, so its reviewer reads that too."""
    sound = {field: text for field, text in _texts(corrected).items() if not any(quote in text for quote in quotes)}
    return replace(by_intake, **sound)


def _seen_again(earlier: RejectionState | None, found: Rejection) -> RejectionState:
    """Each part of an account lasts until the words that it corrects are edited."""
    standing = replace(earlier, rejection=found, is_in_the_corpus=True) if earlier else RejectionState(rejection=found)
    if earlier and earlier.by_intake:
        unedited = _texts(earlier.by_intake).items() & _texts(found).items()
        standing.rejection = replace(found, **{field: getattr(earlier.rejection, field) for field, _ in unedited})
        standing.by_intake = found
    return standing


def _texts(rejection: Rejection) -> dict[str, str]:
    return {field: getattr(rejection, field) for field in _FIELDS.values()}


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
