"""Each run's memory, from its validated draft to its place in the sink."""

import apsw
from msgspec import Struct

from ghost_es import events as e
from ghost_es.projections.table import Table


class Memory(Struct, kw_only=True):
    run: str
    key: str
    draft: e.File
    makers: str
    file: e.File | None = None  # set once it is emitted
    verdict: e.Verdict | None = None
    emitted_seq: int = 0
    scores: tuple[int, ...] = ()


class Memories(Table[Memory]):
    def __init__(self, db: apsw.Connection) -> None:
        super().__init__(db, "memories", Memory)

    def emitted(self) -> list[Memory]:
        return sorted((memory for memory in self.all() if memory.file), key=lambda memory: memory.emitted_seq)

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.MemoryDistilled():
                memory = Memory(run=event.run, key=event.key, draft=event.draft, makers=event.makers)
            case e.MemoryEmitted():
                memory = self[event.run]
                memory.file, memory.verdict, memory.emitted_seq = event.memory, event.verdict, record.seq
            case e.MemoryScored():
                memory = self[event.run]
                memory.scores = event.scores
            case _:
                return
        self.put(memory.run, memory)
