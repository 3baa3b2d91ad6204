"""The ledger: what is reserved, what was charged, and whether a cap has paused everything."""

import time
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.core.machine import Refused
from ghost_es.projections.table import ONLY, Storage, Table

DUE = "due"  # the ID of a pause that waits for its run to end
UNMEASURED = "?"  # starts the ID of a charge whose amount is unknown


class Charge(Struct, frozen=True):
    month: str
    run: str
    stage: str
    model: str
    micros: int
    notional: bool
    is_measured: bool = True  # if not, a program of the user's did the work, and `micros` is 0 whatever it cost


def is_unmetered(model: str) -> bool:
    """Whether that is the identity of a program of the user's, whose calls pass through no meter."""
    return model.removeprefix("model:").startswith("command:")


def unmeasured_stages(charges: Iterable[Charge]) -> list[str]:
    return sorted({charge.stage for charge in charges if not charge.is_measured})


class Pause(Struct, kw_only=True):
    at: int
    run: str
    reason: str
    may_be_unseen: bool = False


def month_of(at: int) -> str:
    return _month_of_day(at // 86_400)


@lru_cache(maxsize=1)
def _month_of_day(day: int) -> str:
    return time.strftime("%Y-%m", time.gmtime(day * 86_400))


class Spend:
    concerns = (
        *(e.CostReserved, e.CostCharged, e.CostCorrected, e.CapReached, e.CapPaused, e.CapCleared, e.RunStarted),
        *(e.ModelCalled, e.SpecExpanded, e.MemoryDistilled),
    )

    def __init__(self, storage: Storage) -> None:
        self._charges = Table(storage, "charges", Charge)
        self._pause = Table(storage, "pause", Pause)
        self.reservations = Table(storage, "reservations", e.CostReserved)

    def pause(self) -> Pause | None:
        return self._pause.get(ONLY)

    def cap_reached(self) -> Pause | None:
        return self._pause.get(DUE)

    def reserved_micros(self) -> int:
        return sum(reserved.micros for reserved in self.reservations.all())

    def notional_micros(self, at: int) -> int:
        return self._sum("month = ? AND notional", month_of(at))

    def charges(self) -> list[Charge]:
        return self._charges.all()

    def unmeasured(self) -> list[Charge]:
        return self._charges.starting_with(UNMEASURED)

    def total_micros(self) -> int:
        return self._sum("true")

    def month_micros(self, at: int) -> int:
        """A later date means a wrong clock. Such a charge counts, unless an event of an earlier month follows it."""
        month = month_of(at)
        misdated = "month > ?1 AND value ->> 'stage' != 'correction'"
        last_before = "SELECT seq FROM events WHERE at < unixepoch(?1 || '-01') ORDER BY seq DESC LIMIT 1"
        return self._sum(f"month = ?1 OR ({misdated} AND CAST(id AS INTEGER) > coalesce(({last_before}), 0))", month)

    def run_micros(self, run: str, stage: e.Stage | None = None) -> int:
        if stage:
            return self._sum("run = ? AND value ->> 'stage' = ?", run, stage)
        return self._sum("run = ?", run)

    def has_charged(self, model: str) -> bool:
        return self._sum("model = ?", model) > 0

    def _sum(self, condition: str, *values: str) -> int:
        query = f"SELECT coalesce(sum(micros), 0) FROM charges WHERE {condition}"
        return int(self._charges.db.execute(query, values).get)

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.CostReserved():
                self.reservations.put(event.reservation, event)
            case e.CostCharged():
                if not self.reservations.remove(event.reservation):
                    raise Refused("CostCharged", f"to {event.reservation}, which is not an open reservation")
                month = month_of(record.at)
                self._add(record.seq, Charge(month, event.run, event.stage, event.model, event.micros, event.notional))
                if not event.micros:
                    self._note_if_unmeasured(record, event.run, event.stage, event.model)
            case e.ModelCalled():
                self._note_if_unmeasured(record, event.run, event.stage, event.model)
            case e.SpecExpanded():  # with the next, all that an older log says of its calls
                self._note_if_unmeasured(record, event.run, "expand", event.plan.expander)
            case e.MemoryDistilled():
                self._note_if_unmeasured(record, event.run, "distil", event.draft.distiller)
            case e.CostCorrected():
                self._add(record.seq, Charge(event.month, event.run or "", "correction", "", event.micros, False))
            case e.CapReached():
                self._pause.put(DUE, Pause(at=record.at, run=event.run, reason=event.reason))
            case e.CapPaused():
                self._pause.remove(DUE)
                pause = Pause(at=record.at, run=event.run, reason=event.reason, may_be_unseen=event.may_be_unseen)
                self._pause.put(ONLY, pause)
            case e.CapCleared():
                self._pause.remove(ONLY)
            case e.RunStarted() if (paused := self.pause()) and not paused.may_be_unseen:
                raise Refused("RunStarted", "while spending is paused")

    def _note_if_unmeasured(self, record: e.Record, run: str, stage: e.Stage, model: str) -> None:
        if is_unmetered(model):
            charge = Charge(month_of(record.at), run, stage, model, 0, notional=False, is_measured=False)
            self._charges.put(f"{UNMEASURED}{charge.month}/{run}/{stage}/{model}", charge)

    def _add(self, seq: int, charge: Charge) -> None:
        self._charges.put(f"{seq:012}", charge)
