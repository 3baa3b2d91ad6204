"""The ledger: what is reserved, what was charged, and whether a cap has paused everything."""

import time

import apsw
from msgspec import Struct

from ghost_es import events as e
from ghost_es.projections.table import ONLY, Table


class Pause(Struct, kw_only=True):
    at: int
    run: str
    reason: str


def month_of(at: int) -> str:
    return time.strftime("%Y-%m", time.gmtime(at))


class Spend:
    def __init__(self, db: apsw.Connection) -> None:
        self._db = db
        self._pause = Table(db, "pause", Pause)
        self.reservations = Table(db, "reservations", e.CostReserved)

    def pause(self) -> Pause | None:
        return self._pause.get(ONLY)

    def total_micros(self) -> int:
        return self._sum("true")

    def month_micros(self, at: int) -> int:
        return self._sum("month = ?", month_of(at))

    def run_micros(self, run: str) -> int:
        return self._sum("run = ?", run)

    def has_charged(self, model: str) -> bool:
        return self._sum("model = ?", model) > 0

    def _sum(self, condition: str, *values: str) -> int:
        return int(self._db.execute(f"SELECT coalesce(sum(micros), 0) FROM charges WHERE {condition}", values).get)

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.CostReserved():
                self.reservations.put(event.reservation, event)
            case e.CostCharged():
                self.reservations.remove(event.reservation)
                row = (record.seq, month_of(record.at), event.run, event.stage, event.model, event.micros)
                self._db.execute("INSERT INTO charges VALUES (?, ?, ?, ?, ?, ?)", row)
            case e.CapPaused():
                self._pause.put(ONLY, Pause(at=record.at, run=event.run, reason=event.reason))
            case e.CapCleared():
                self._pause.remove(ONLY)
