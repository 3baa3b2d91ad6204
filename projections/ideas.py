"""What each key stands for: the rejected idea, as it was last seen."""

import apsw

from ghost_es import events as e
from ghost_es.idea import Idea
from ghost_es.projections.table import Table


class Ideas(Table[Idea]):
    def __init__(self, db: apsw.Connection) -> None:
        super().__init__(db, "ideas", Idea)

    def apply(self, record: e.Record) -> None:
        if isinstance(record.event, e.IdeaSeen):
            self.put(record.event.key, record.event.idea)
