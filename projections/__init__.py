"""Folds of the event log. Each owns its tables, and can be rebuilt from the events alone."""

import apsw

from ghost_es.events import Record
from ghost_es.projections.gates import Gates
from ghost_es.projections.ideas import Ideas
from ghost_es.projections.keys import Keys
from ghost_es.projections.memories import Memories
from ghost_es.projections.outbox import Outbox
from ghost_es.projections.rejections import Rejections
from ghost_es.projections.schedule import Schedule
from ghost_es.projections.spend import Spend

TABLES = (
    "keys",
    "ideas",
    "rejections",
    "schedule",
    "gates",
    "memories",
    "outbox",
    "notified",
    "reservations",
    "pause",
    "charges",
)


class State:
    """Everything that the log implies."""

    def __init__(self, db: apsw.Connection) -> None:
        self.keys = Keys(db)
        self.ideas = Ideas(db)
        self.rejections = Rejections(db)
        self.schedule = Schedule(db)
        self.spend = Spend(db)
        self.gates = Gates(db)
        self.memories = Memories(db)
        self.outbox = Outbox(db)

    def apply(self, record: Record) -> None:
        for fold in vars(self).values():
            fold.apply(record)
