"""What each key stands for: the rejected idea, as it was last seen."""

from ghost_es.core import events as e
from ghost_es.core.idea import Idea
from ghost_es.projections.table import Storage, Table


class Ideas(Table[Idea]):
    concerns = (e.IdeaSeen,)

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, "ideas", Idea)

    def apply(self, record: e.Record) -> None:
        if isinstance(record.event, e.IdeaSeen):
            self.put(record.event.key, record.event.idea)
