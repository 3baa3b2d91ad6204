"""What the appraiser made of each idea, what people said over it, and how far appraising has got."""

from msgspec import Struct, json
from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.projections.table import ONLY, Storage, Table

WORTHY_FROM = 3


class Appraised(Struct, kw_only=True, omit_defaults=True):
    appraisal: e.IdeaAppraised | None = None
    missed_by: tuple[str, ...] = ()  # the appraiser of each answer that said nothing usable of it
    dismissal: e.IdeaDismissed | None = None
    is_vouched_for: bool = False  # somebody has treated it as a rejection, whatever the appraiser says
    was_pinned: bool = False  # a pin ends with its run, and the retry is still wanted

    @property
    def worth(self) -> int | None:
        return self.appraisal.worth if self.appraisal and self.appraisal.kind == "rejected" else None

    @property
    def is_no_rejection(self) -> bool:
        return bool(self.dismissal or (self.appraisal and self.worth is None and not self.is_vouched_for))


class Progress(Struct, kw_only=True):
    left: int = 0
    failure: str = ""
    failures_in_a_row: int = 0
    at: int = 0


class Appraisals(Table[Appraised]):
    """An appraisal or a dismissal may come from another home, and so name a key that this one has yet to see."""

    concerns = (
        e.IdeaSeen,
        e.IdeaAppraised,
        e.AppraisalMissed,
        e.AppraisingStopped,
        e.IdeaDismissed,
        e.IdeaUndismissed,
        e.KeyPinned,
        e.KeySkipped,
        e.RejectionUpheld,
        e.RejectionAppealed,
        e.RulingsApplied,
    )

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, "appraisals", Appraised)
        self._progress = Table(storage, "appraising", Progress)

    def of(self, key: str) -> Appraised:
        return self.get(key) or Appraised()

    def by_key(self) -> dict[str, Appraised]:
        rows = self.db.execute("SELECT id, value FROM appraisals")
        return {key: json.decode(value, type=Appraised) for key, value in rows}

    def progress(self) -> Progress:
        return self._progress.get(ONLY) or Progress()

    def worthy_keys(self) -> list[str]:
        query = "SELECT id FROM appraisals WHERE worth >= ? AND value ->> 'dismissal' IS NULL"
        return [key for (key,) in self.db.execute(query, (WORTHY_FROM,))]

    def has_any(self) -> bool:
        return bool(self.db.execute("SELECT 1 FROM appraisals WHERE worth IS NOT NULL LIMIT 1").get)

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.IdeaSeen() if event.inherits and (earlier := self.get(event.inherits)):
                self.put(event.key, replace(earlier, appraisal=earlier.appraisal or self.of(event.key).appraisal))
            case e.IdeaSeen() if not event.idea.source:  # a person queued it by hand
                self._change(event.key, is_vouched_for=True, was_pinned=True)
            case e.IdeaAppraised():
                self._change(event.key, appraisal=max(event, self.of(event.key).appraisal or event, key=favour))
            case e.AppraisalMissed():
                self._change(event.key, missed_by=(*self.of(event.key).missed_by, event.appraiser))
            case e.IdeaDismissed() | e.IdeaUndismissed() | e.KeyPinned() | e.KeySkipped():
                self._obey(event.key, event)
            case e.RejectionUpheld() | e.RejectionAppealed():
                self._obey(event.id, event)
            case e.RulingsApplied():
                if self.get(event.id):
                    self._change(event.id, dismissal=None, is_vouched_for=False, was_pinned=False)
                for ruling in event.rulings:
                    self._obey(event.id, ruling.decision)
            case e.AppraisingStopped():
                failures = self.progress().failures_in_a_row + 1 if event.failure else 0
                progress = Progress(left=event.left, failure=event.failure, failures_in_a_row=failures, at=record.at)
                self._progress.put(ONLY, progress)

    def _obey(self, key: str, decision: e.Shared) -> None:
        match decision:
            case e.IdeaDismissed():
                self._change(key, dismissal=decision)
            case e.IdeaUndismissed():
                self._change(key, dismissal=None)
            case e.KeyPinned() | e.RejectionRecorded():
                self._change(key, dismissal=None, is_vouched_for=True, was_pinned=True)
            case e.KeySkipped() if self.of(key).was_pinned:
                self._change(key, was_pinned=False)
            case e.RejectionUpheld() | e.RejectionAppealed():
                self._change(key, dismissal=None, is_vouched_for=True)

    def _change(self, key: str, **changes: object) -> None:
        self.put(key, replace(self.of(key), **changes))


def favour(appraisal: e.IdeaAppraised) -> tuple[object, ...]:
    """Of two appraisals of one idea the kinder counts, whichever came first."""
    return appraisal.kind == "rejected", appraisal.worth, appraisal.kind, appraisal.reason, appraisal.appraiser
