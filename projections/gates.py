"""The last result of each gate, and the settings that it was a result for."""

from typing import Literal, get_args

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.projections.table import Storage, Table

GATES: tuple[e.Gate, ...] = get_args(e.Gate)
GateState = Literal["passed", "stale", "failed", "open"]


class GateResult(Struct, kw_only=True):
    at: int
    fingerprint: str
    report: dict[str, str]
    failure: str | None


class Gates(Table[GateResult]):
    concerns = (e.GatePassed, e.GateFailed, e.TimerDisabled)

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, "gates", GateResult)

    def state_of(self, gate: e.Gate, settings: e.Settings) -> GateState:
        if (result := self.get(gate)) is None:
            return "open"
        if result.fingerprint != settings.gates[gate]:
            return "stale"
        return "passed" if result.failure is None else "failed"

    def states(self, settings: e.Settings) -> dict[e.Gate, GateState]:
        return {gate: self.state_of(gate, settings) for gate in GATES}

    def apply(self, record: e.Record) -> None:
        match event := record.event:
            case e.GatePassed():
                result = GateResult(at=record.at, fingerprint=event.fingerprint, report=event.report, failure=None)
                self.put(event.gate, result)
            case e.GateFailed():
                result = GateResult(at=record.at, fingerprint=event.fingerprint, report={}, failure=event.reason)
                self.put(event.gate, result)
            case e.TimerDisabled():
                self.remove("timer")
