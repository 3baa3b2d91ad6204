"""The team's rulings as this home knows them, and its own decisions that are not rulings yet."""

from msgspec import Struct
from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.projections.bugs import Bugs
from ghost_es.projections.memories import Memories
from ghost_es.projections.table import Storage, Table


class Known(Struct, kw_only=True):
    ruling: e.Ruling
    sha256: str  # of its file
    is_own: bool = False
    is_as_made: bool = False  # here, and its file has neither left nor been edited
    counts: bool = True


class Unshared(Struct):
    seq: int
    at: int
    event: e.Decision | e.BugFound | e.IdeaAppraised
    lineage: str = ""  # of feedback: the text that it was given on


class Applied(Struct):
    fingerprint: str
    tie: tuple[str, ...]  # the names of two rulings, the one that counts first


class Rulings(Table[Known]):
    concerns = (*e.DECISIONS, e.BugFound, e.IdeaAppraised, e.RulingEvent)

    def __init__(self, storage: Storage, memories: Memories, bugs: Bugs) -> None:
        super().__init__(storage, "rulings", Known)
        self.unshared = Table(storage, "unshared", Unshared)
        self.applied = Table(storage, "applied", Applied)
        self._memories, self._bugs = memories, bugs

    def is_tied(self, id: str) -> bool:
        """If so, making the decision that counts again is what settles it."""
        return bool((applied := self.applied.get(id)) and applied.tie)

    def ties(self) -> list[tuple[e.Ruling, e.Ruling]]:
        tied = (each.tie for each in self.applied.where("is_tied"))
        return [(self[winner].ruling, self[loser].ruling) for winner, loser in dict.fromkeys(tied)]

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.RulingMade():
                self.put(
                    event.ruling.name, Known(ruling=event.ruling, sha256=event.sha256, is_own=True, is_as_made=True)
                )
                for seq in event.seqs:
                    self.unshared.remove(str(seq))
            case e.RulingTakenIn():
                is_own = bool((before := self.get(event.ruling.name)) and before.is_own)
                self.put(event.ruling.name, Known(ruling=event.ruling, sha256=event.sha256, is_own=is_own))
            case e.RulingLeft():
                self.put(event.name, replace(self[event.name], counts=False, is_as_made=False))
            case e.RulingsApplied():
                self.applied.put(event.id, Applied(event.fingerprint, event.tie))
            case e.BugFound() | e.BugReviewed() | e.BugRetested() if not self._is_news(event, record.seq):
                pass
            case e.IdeaAppraised(is_from_elsewhere=True):
                pass
            case e.FeedbackGiven():
                text = self._memories[event.run].draft.body_sha256[:16]
                self.unshared.put(str(record.seq), Unshared(record.seq, record.at, event, text))
            case _ if isinstance(event, e.Decision | e.BugFound | e.IdeaAppraised):
                self.unshared.put(str(record.seq), Unshared(record.seq, record.at, event))

    def _is_news(self, event: e.BugEvent, seq: int) -> bool:
        """Only the home that found a bug tells of it, and of a retest only if that changed its status."""
        found = self._bugs[event.id]
        return not found.is_from_elsewhere and (not isinstance(event, e.BugRetested) or found.changed_seq == seq)
