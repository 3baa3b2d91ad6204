"""What the outside world has yet to be told: the user's store, and their hooks."""

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.projections.table import ONLY, Storage, Table


class Owed(Struct, kw_only=True):
    announces_memories: bool = False
    unannounced: tuple[str, ...] = ()  # runs
    store_is_behind: bool = False
    ingest_failure: str = ""
    ingest_failed_seq: int = 0  # the first of this spell
    hook_failure: str = ""


class Outbox:
    concerns = (e.SettingsChanged, e.MemoryEmitted, e.MemoryShelved, e.MemoryAdopted, e.AdoptionEnded, e.OutboxEvent)

    def __init__(self, storage: Storage) -> None:
        self._owed = Table(storage, "outbox", Owed)
        self._notified = Table(storage, "notified", int)

    def get(self) -> Owed:
        return self._owed.get(ONLY) or Owed()

    def has_notified(self, cause: str) -> bool:
        return self._notified.get(cause) is not None

    def apply(self, record: e.Record) -> None:
        owed = self.get()
        match event := record.event:
            case e.SettingsChanged():
                owed.announces_memories, owed.hook_failure = event.settings.announces_memories, ""
            case e.MemoryEmitted() | e.MemoryShelved() | e.MemoryAdopted() | e.AdoptionEnded():
                owed.store_is_behind = True
                if owed.announces_memories and isinstance(event, e.MemoryEmitted):
                    owed.unannounced += (event.run,)
            case e.StoreIngested():
                owed.store_is_behind, owed.ingest_failure = False, ""
            case e.IngestFailed():
                owed.ingest_failed_seq = owed.ingest_failed_seq if owed.ingest_failure else record.seq
                owed.ingest_failure = event.reason
            case e.HookFired():
                owed.unannounced = tuple(run for run in owed.unannounced if f"emitted:{run}" != event.cause)
                owed.hook_failure = ""
                self._notified.put(event.cause, record.seq)
            case e.HookFailed():
                owed.hook_failure = event.reason
        self._owed.put(ONLY, owed)
