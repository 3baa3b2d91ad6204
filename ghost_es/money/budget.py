"""What one stage of one run may spend. Checking and reserving are one transaction, so no two calls share a balance."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from decimal import Decimal
from typing import NamedTuple

import apsw
from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.core.errors import Fault
from ghost_es.core.text import dollars, one_line, redact
from ghost_es.money import charge, judging
from ghost_es.money.prices import Usage
from ghost_es.storage import clock
from ghost_es.storage.files import write_atomically
from ghost_es.storage.log import CANNOT_WRITE, Log
from ghost_es.storage.workspace import Workspace

RUN_CAPS_A_KEY = 2  # between two acts of a person
MIN_OUTPUT_TOKENS = 256  # a shorter answer would be paid for, and of no use


class OverCap(Fault):
    """A call's worst case does not fit."""


class KeySpent(OverCap):
    """It is the key's own allowance that has run out, so the key is parked and the home goes on."""

    def __init__(self) -> None:
        super().__init__("This idea has used up twice run_usd since a person last acted on it.")


class Grant(NamedTuple):
    reserved: e.CostReserved
    output_tokens: int


class Bill(NamedTuple):
    usage: Usage | None
    micros: int


class Meter(Struct):
    """For a spender that reports its own cost: what it may spend, and what it has reported so far."""

    allowed_micros: int
    spent_micros: int = 0
    unknown: bool = False
    usage: Usage | None = None


class Budget:
    def __init__(
        self,
        log: Log,
        settings: e.Settings,
        *,
        run: str,
        stage: e.Stage,
        shared_micros: int = 0,
        earlier_micros: int = 0,
        held_micros: int = 0,
        refusal_pauses: bool = True,
    ) -> None:
        """`shared_micros` went on declined ideas in the same slot, and `earlier_micros` on this key's earlier runs.

        `held_micros` is kept for a later stage. Work that can stop at any call and go on later needs no pause.
        """
        self._log, self._settings = log, settings
        self._run, self._stage, self._refusal_pauses = run, stage, refusal_pauses
        beyond_the_allowance = earlier_micros - (RUN_CAPS_A_KEY - 1) * settings.run_cap_micros
        self._is_the_keys_last = beyond_the_allowance > shared_micros
        self._withheld_micros, self._held_micros = max(shared_micros, beyond_the_allowance), held_micros
        self._overpaid = Decimal()
        self.bills: list[Bill] = []  # one for each request to an API, whether or not it cost anything

    def reserve(self, model: str, input_micros: Decimal, micros_a_token: Decimal, wanted_tokens: int) -> Grant | None:
        """Lowers the output to fit. None means that only open reservations are in the way, so it is worth waiting."""

        def worst(tokens: int) -> int:
            return math.ceil(input_micros + tokens * micros_a_token)

        with self._log.transaction():
            left = self.left_micros()
            least = min(wanted_tokens, MIN_OUTPUT_TOKENS)
            if worst(least) <= left:
                affordable = int((left - input_micros) / micros_a_token) if micros_a_token else wanted_tokens
                tokens = min(wanted_tokens, affordable)
                if worst(tokens) > self.left_micros(less_reserved=True):
                    return None
                return Grant(self._open(model, worst(tokens)), tokens)
            refusal = self._refuse(self._shortfall(model, worst(least), left))
        raise refusal

    def settle(self, reserved: e.CostReserved, exact_micros: Decimal | None, usage: Usage | None = None) -> Bill:
        """None means that the cost is unknown. Rounding is carried over, so that it does not add up."""
        micros = reserved.micros
        if exact_micros is not None:
            micros = max(math.ceil(exact_micros - self._overpaid), 0)
            self._overpaid += micros - exact_micros
        try:
            self._charge(reserved, micros)
        except (apsw.FullError, apsw.IOError):  # left open, the whole reservation would be charged
            self._log.make_room()
            self._charge(reserved, micros)
        self.bills.append(Bill(usage, micros))
        return self.bills[-1]

    def logged(self, model: str, prompt: str, call: Callable[[], str]) -> str:
        """Makes a call, and logs it however it ends."""
        earlier_bills, started, is_a_judge = len(self.bills), time.monotonic(), self._stage == "judge"

        def log(answer: str, failure: str) -> None:
            bills, took_s = self.bills[earlier_bills:], time.monotonic() - started
            with suppress(*CANNOT_WRITE if is_a_judge else ()):  # a check answers even from a locked log
                self.log_call(model, redact(prompt), answer, bills, took_s, failure)

        try:
            with judging(self._log) if is_a_judge else nullcontext():
                answer = call()
        except (Exception, KeyboardInterrupt) as error:
            if self.bills[earlier_bills:] or not isinstance(error, OverCap):  # or else nothing was sent
                log("", str(error) or type(error).__name__)
            raise
        log(answer, "")
        return answer

    def log_call(
        self, model: str, prompt: str, answer: str, bills: Sequence[Bill], took_s: float, failure: str = ""
    ) -> None:
        """`prompt` has been redacted already, as it was sent."""
        usage = Usage.sum_of(bill.usage for bill in bills if bill.usage)
        with self._log.transaction():
            name = f"{self._log.head()[0] + 1:06}-{self._stage}"
            called = e.ModelCalled(
                run=self._run,
                stage=self._stage,
                model=model,
                tokens={kind: tokens for kind, tokens in usage._asdict().items() if tokens},
                took_ms=round(took_s * 1000),
                micros=sum(bill.micros for bill in bills),
                prompt=self._keep(f"{name}-prompt.txt", prompt),
                answer=self._keep(f"{name}-answer.txt", redact(answer)),
                failure="failed" if failure and self._stage == "judge" else one_line(redact(failure)),
            )
            self._log.append(called)

    def _keep(self, name: str, text: str) -> e.File | None:
        if self._stage == "judge" or not (home := self._log.home):
            return None
        write_atomically(path := home.calls_of(self._run) / name, text)
        return home.file(path)

    def _charge(self, reserved: e.CostReserved, micros: int) -> None:
        with self._log.transaction() as state:
            if not state.spend.reservations.get(reserved.reservation):
                return  # a tick took it for abandoned, and charged it in full
            self._log.append(charge(reserved, micros))
            if micros > reserved.micros:
                self._reach_cap(
                    f"Run {self._run} cost {dollars(micros)} in its {self._stage} stage, "
                    f"where the caps allowed it {dollars(reserved.micros)}."
                )

    @contextmanager
    def metered(self, model: str, *, notional: bool = False, at_most: float = math.inf) -> Iterator[Meter]:
        """Reserves all that is left, so that a crash cannot lose a charge."""
        if self.has_paid(model):  # one that has never cost anything may work under a cap of nothing
            self.require_money(model)
        with self._log.transaction():
            reserved = self._open(model, int(max(min(self.left_micros(less_reserved=True), at_most), 0)), notional)
        meter = Meter(allowed_micros=reserved.micros)
        try:
            yield meter
        finally:
            self.settle(
                reserved, Decimal(max(meter.spent_micros, reserved.micros if meter.unknown else 0)), meter.usage
            )

    def require_money(self, model: str) -> None:
        if (left := self.left_micros()) <= 0:
            raise self._refuse(f"The caps leave nothing for {model} in the {self._stage} stage ({dollars(left)}).")

    def has_spent(self) -> bool:
        return self._log.state.spend.run_micros(self._run, self._stage) > 0

    def has_paid(self, model: str) -> bool:
        return self._log.state.spend.has_charged(model)

    def left_micros(self, *, less_reserved: bool = False) -> int:
        spend = self._log.state.spend
        if spend.pause():
            raise OverCap("Spending is paused.")
        run_left = self._settings.run_cap_micros - self._withheld_micros - spend.run_micros(self._run)
        month_left = self._settings.month_cap_micros - spend.month_micros(clock.now())
        for reserved in spend.reservations.all() if less_reserved else ():
            run_left -= reserved.micros if reserved.run == self._run else 0
            month_left -= reserved.micros
        return min(run_left, month_left) - self._held_micros

    def _open(self, model: str, micros: int, notional: bool = False) -> e.CostReserved:
        name = f"{self._run}/{self._log.head()[0] + 1}"
        reserved = e.CostReserved(
            reservation=name, run=self._run, stage=self._stage, model=model, micros=micros, notional=notional
        )
        self._log.append(reserved)
        return reserved

    def _refuse(self, reason: str) -> OverCap:
        if self._is_the_keys_last:
            return KeySpent()
        if self._refusal_pauses:
            self._reach_cap(reason)
        return OverCap(reason)

    def _reach_cap(self, reason: str) -> None:
        if not self._log.state.spend.cap_reached():
            self._log.append(e.CapReached(run=self._run, reason=reason))

    def _shortfall(self, model: str, needed: int, left: int) -> str:
        enough = self._settings.run_cap_micros + needed - left
        if self._held_micros:
            enough += (needed - left) // 2 + 1  # what is held back grows with the cap, up to a third of it
        return (
            f"A call to {model} in run {self._run} could cost {dollars(needed)}, and the caps leave "
            f"{dollars(max(left, 0))} for its {self._stage} stage. For that one call, run_usd = "
            f"{math.ceil(enough / 10_000) / 100:.2f} under [budget] would be enough, if the month has room."
        )


def budget_for(workspace: Workspace, run: str, stage: e.Stage) -> Budget:
    """For spending that shares its cap with nothing else."""
    return Budget(workspace.log, workspace.settings, run=run, stage=stage)
