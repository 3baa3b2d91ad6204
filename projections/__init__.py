"""Folds of the event log. Each owns its tables, and can be rebuilt from the events alone."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from ghost_es.core.events import EVENT_TYPES, Event, Record
from ghost_es.projections.appraisals import Appraisals
from ghost_es.projections.bugs import Bugs
from ghost_es.projections.gates import Gates
from ghost_es.projections.ideas import Ideas
from ghost_es.projections.keys import Keys
from ghost_es.projections.memories import Memories
from ghost_es.projections.outbox import Outbox
from ghost_es.projections.rejections import Rejections
from ghost_es.projections.rulings import Rulings
from ghost_es.projections.schedule import Schedule
from ghost_es.projections.spend import Spend
from ghost_es.projections.table import Storage


class Fold(Protocol):
    @property
    def concerns(self) -> tuple[type[Event], ...]:
        """The only events that it is given."""

    def apply(self, record: Record) -> None: ...


class State:
    """Everything that the log implies."""

    def __init__(self, storage: Storage) -> None:
        self.keys = Keys(storage)
        self.ideas = Ideas(storage)
        self.appraisals = Appraisals(storage)
        self.schedule = Schedule(storage)
        self.rejections = Rejections(storage, self.appraisals, self.schedule)  # which are folded first
        self.spend = Spend(storage)
        self.gates = Gates(storage)
        self.memories = Memories(storage)
        self.bugs = Bugs(storage)
        self.rulings = Rulings(storage, self.memories, self.bugs)
        self.outbox = Outbox(storage)

    @cached_property  # an idle tick folds nothing
    def _folds(self) -> dict[type[Event], list[Callable[[Record], None]]]:
        folds: list[Fold] = list(vars(self).values())
        return {kind: [fold.apply for fold in folds if issubclass(kind, fold.concerns)] for kind in EVENT_TYPES}

    def apply(self, record: Record) -> None:
        for apply in self._folds[type(record.event)]:
            apply(record)
