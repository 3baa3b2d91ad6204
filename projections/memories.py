"""Each memory and lesson: where its file belongs, and what has happened to it since."""

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.projections.table import Storage, Table


class Memory(Struct, kw_only=True):
    run: str  # or a lesson's ID
    key: str = ""
    title: str = ""
    sources: tuple[str, ...] = ()  # the runs that a lesson was made from
    origin: str = ""  # set if it was made elsewhere
    lineage: str = ""
    draft: e.Draft
    file: e.File | None = None  # set once it is emitted
    verdict: e.Verdict | None = None
    level: e.EvidenceLevel = "weak"
    emitted_seq: int = 0
    retired: e.Retirement | None = None
    misplaced: bool = False  # its file has yet to follow the last event
    scores: tuple[int, ...] = ()
    feedback: tuple[bool, ...] = ()  # whether it was useful, oldest first
    uses: int = 0
    fresh_at: int = 0  # when it was last written, used or found useful
    files: tuple[str, ...] = ()  # of the team's, those that it rests on
    true_at: str = ""  # the last commit at which it held; empty for its ghost's own, until it is retested
    retest: e.MemoryRetested | None = None
    retested: int = 0  # when

    @property
    def has_changed(self) -> bool:
        return self.retest is not None and self.retest.result == "changed"

    @property
    def control(self) -> e.Control | None:
        return self.draft.review.control if self.draft.review and not self.sources else None


class Memories(Table[Memory]):
    concerns = (e.MemoryDistilled, e.MemoryEmitted, e.MemoryEvent, e.RulingsApplied)

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, "memories", Memory)

    def emitted(self) -> list[Memory]:
        """By this home's own ghosts."""
        return [memory for memory in self.with_lessons() if not (memory.sources or memory.origin)]

    def adopted(self) -> list[Memory]:
        return self.where("adopted")

    def sources_of(self, lesson: Memory) -> list[Memory]:
        """Another home's lesson may name runs that this one never saw."""
        return [*filter(None, map(self.get, lesson.sources))]

    def runs(self) -> set[str]:
        return {run for (run,) in self.db.execute("SELECT id FROM memories")}

    def places(self) -> list[tuple[str, str, e.Retirement | None]]:
        """Of this home's own: each run, where it was emitted to, and why it is retired."""
        columns = "id, value ->> '$.file.path' AS path, value ->> '$.retired'"
        return list(self.db.execute(f"SELECT {columns} FROM memories WHERE NOT adopted AND path NOTNULL"))

    def with_lessons(self) -> list[Memory]:
        return sorted((memory for memory in self.all() if memory.file), key=lambda memory: memory.emitted_seq)

    def misplaced(self) -> list[Memory]:
        return self.where("misplaced")

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.MemoryDistilled():
                memory = Memory(run=event.run, key=event.key, title=event.title, draft=event.draft)
            case e.LessonConsolidated():
                memory = Memory(run=event.run, title=event.title, sources=event.sources, draft=event.draft)
                memory.file, memory.emitted_seq, memory.misplaced = event.memory, record.seq, True
                memory.fresh_at = record.at
            case e.MemoryAdopted():
                memory = Memory(
                    run=event.run, key=event.key, draft=event.draft, emitted_seq=record.seq, fresh_at=record.at
                )
                if (before := self.get(event.run)) and before.draft.body_sha256 == event.draft.body_sha256:
                    memory = before  # back after a change of branch, say, with what was thought of it
                memory.title, memory.origin, memory.lineage = event.title, event.origin, event.lineage
                memory.draft, memory.file = event.draft, event.draft.file
                memory.verdict, memory.level = event.verdict, event.level
                memory.true_at, memory.files, memory.sources = event.commit, event.files, event.sources
            case e.MemoryEmitted() | e.MemoryEvent():
                memory = self[event.run]
                _evolve(memory, record)
            case e.RulingsApplied() if judged := self.get(event.id):
                memory, decisions = judged, (ruling.decision for ruling in event.rulings)
                feedback = tuple(each.useful for each in decisions if isinstance(each, e.FeedbackGiven))
                if feedback.count(True) > memory.feedback.count(True):
                    memory.fresh_at = record.at
                memory.feedback = feedback
            case _:
                return
        self.put(memory.run, memory)


def _evolve(memory: Memory, record: e.Record) -> None:
    match event := record.event:
        case e.MemoryEmitted():
            memory.file, memory.verdict, memory.level = event.memory, event.verdict, event.level
            memory.emitted_seq, memory.fresh_at = record.seq, record.at
            memory.files = event.files
        case e.MemoryRetested():
            memory.retest, memory.retested = event, record.at
            memory.true_at = event.commit if event.result == "holds" else memory.true_at
        case e.MemoryRedistilled():
            memory.draft, memory.file, memory.fresh_at = event.draft, event.memory, record.at
            memory.scores, memory.feedback, memory.retired, memory.misplaced = (), (), None, True
        case e.MemoryScored():
            memory.scores = event.scores
        case e.MemoryUsed():
            memory.uses, memory.fresh_at = memory.uses + 1, record.at
        case e.FeedbackGiven():
            memory.feedback = (*memory.feedback, event.useful)
            memory.fresh_at = record.at if event.useful else memory.fresh_at
        case e.AdoptionEnded():
            memory.file = None
        case e.MemoryRetired():
            memory.retired, memory.misplaced = event.why, True
        case e.MemoryRestored():
            memory.retired, memory.misplaced = None, True
        case e.MemoryShelved():
            memory.misplaced = False
