"""One call under a hard cap: price the request, reserve its worst case, lower its limit, send, read usage, settle."""

import json
import re
import threading
import time
from collections.abc import Mapping
from typing import NamedTuple

from ghost_es.adapters.gateway import dialects
from ghost_es.adapters.gateway.dialects import MALFORMED, ROUTES, Body, Dialect, Unpriceable
from ghost_es.adapters.gateway.upstream import Exchange, Upstream, explained
from ghost_es.adapters.network import Unreachable
from ghost_es.core.config import Price, seconds
from ghost_es.core.errors import Fault, ModelRefused
from ghost_es.money.budget import Bill, Budget, Grant
from ghost_es.money.prices import Tariff, Usage

TEMPLATE_TOKENS = 1000  # what a provider adds of its own, such as the instructions for tools
MAYBE_BILLED = (408, 504, 524)  # something on the way gave up, and the model may have gone on
RECHECK_S = 0.25  # another process may hold the reservation that a call waits for
_WORTH_DECODING = re.compile(rb'"(?:usage|error|refusal|content_filter|response\.failed)"')


class CallResult(NamedTuple):
    usage: Usage | None  # None if it is unknown
    error: Fault | ModelRefused | None = None
    answer: bytes = b""  # as much of a successful one as came
    is_unfinished: bool = False  # it ended before its usage, or an error, had come
    limit_was_lowered: bool = False


class _Reservation(NamedTuple):
    grant: Grant
    tariff: Tariff
    wanted_tokens: int


class MeteredApi:
    def __init__(
        self, upstream: Upstream, budget: Budget, prices: Mapping[str, Price], *, is_free: bool = False
    ) -> None:
        """Calls to a free server are neither priced nor reserved for."""
        self.upstream, self._budget, self._prices, self._is_free = upstream, budget, prices, is_free
        self._ledger = threading.Condition()  # parallel calls share one connection to the log

    def call(self, exchange: Exchange, body: Body, *, is_logged: bool = False) -> CallResult:
        """Raises only if nothing was sent, as with OverCap, Unpriced and Unpriceable, or if the log fails."""
        dialect = ROUTES[self.upstream.api, exchange.route.partition("?")[0]]
        deadline = time.monotonic() + seconds(self.upstream.timeout)
        reservation = None if self._is_free else self._reserve(dialect, exchange, body, deadline)
        result, sent_at = CallResult(usage=None), time.monotonic()
        try:
            if reservation:
                dialect.limit(body, reservation.grant.output_tokens, self.upstream.url)
            result = self._send(dialect, exchange, body, deadline)
        finally:
            with self._ledger:
                bill = self._settle(reservation, result.usage)
                if is_logged:
                    texts = _encode(body).decode(), result.answer.decode(errors="replace")
                    took_s, failure = time.monotonic() - sent_at, str(result.error or "")
                    self._budget.log_call(body["model"], *texts, [bill], took_s, failure)
        if not reservation:
            return result
        if result.usage is None and type(result.error) is Fault:
            result = result._replace(error=Fault(f"A call's worst case was charged: {result.error}"))
        return result._replace(limit_was_lowered=reservation.grant.output_tokens < reservation.wanted_tokens)

    def _reserve(self, dialect: Dialect, exchange: Exchange, body: Body, deadline: float) -> _Reservation:
        try:
            tariff = Tariff(body["model"].strip(), self.upstream.api, self._prices, self.upstream.url)
            demand = dialect.demand(body)
            # No token is shorter than a byte.
            input_tokens = len(_encode(body)) + TEMPLATE_TOKENS + demand.extra_input_tokens
        except MALFORMED:
            raise Unpriceable("a request that is not well formed") from None
        input_micros, micros_a_token = tariff.worst_case(input_tokens, demand.billable_as)
        micros_a_token *= demand.answers
        with self._ledger:
            while not exchange.is_abandoned and time.monotonic() < deadline:
                if grant := self._budget.reserve(tariff.model, input_micros, micros_a_token, demand.output_tokens):
                    return _Reservation(grant, tariff, demand.output_tokens)
                self._ledger.wait(RECHECK_S)
        raise Fault("Other calls held the money that this one needed, for as long as it could wait.\nTry again later.")

    def _settle(self, reservation: _Reservation | None, usage: Usage | None) -> Bill:
        """Every call that was tried ends here, paid or free, however it ended."""
        if not reservation:
            self._budget.bills.append(Bill(usage, 0))
            return self._budget.bills[-1]
        self._ledger.notify_all()
        exact_micros = reservation.tariff.micros(usage) if usage else None
        return self._budget.settle(reservation.grant.reserved, exact_micros, usage)

    def _send(self, dialect: Dialect, exchange: Exchange, body: Body, deadline: float) -> CallResult:
        trouble = exchange.post(self.upstream, _encode(body), deadline)
        if isinstance(trouble, Unreachable):
            return CallResult(Usage(), trouble)
        if exchange.status < 300:
            return self._read(dialect, bytes(exchange.received), trouble)
        said = exchange.received.decode(errors="replace")
        if exchange.status == 400 and dialects.drop_the_old_limit(body, said):
            return self._send(dialect, exchange, body, deadline)
        error = explained(self.upstream, exchange.status, said, exchange.headers)
        return CallResult(None if exchange.status in MAYBE_BILLED else Usage(), error)

    def _read(self, dialect: Dialect, answer: bytes, trouble: Fault | None) -> CallResult:
        """An answer that ends in an error is billed for what it had reported by then."""
        usage, is_final = Usage(), False
        error: Fault | ModelRefused | None = None
        earlier: Body = {}
        try:
            for message in map(json.loads, filter(_WORTH_DECODING.search, dialects.messages_in(answer))):
                if said := dialects.error_in(message):
                    error, is_final = explained(self.upstream, 200, json.dumps(said), {}), True
                elif dialect.is_refusal(message):
                    error = ModelRefused()
                if report := dialect.report(message, earlier):
                    usage, is_final = report.usage.checked(), is_final or report.is_final
        except (json.JSONDecodeError, UnicodeError):
            is_final = False
        except MALFORMED:
            unreadable = Fault(f"{self.upstream.url} reported usage that cannot be read.\nTry again later.")
            return CallResult(None, error or unreadable, answer)
        if is_final:
            return CallResult(usage, error, answer)
        trouble = trouble or Fault(f"{self.upstream.url} cut its answer short.\nTry again later.")
        return CallResult(None, error or trouble, answer, is_unfinished=True)


def _encode(body: Body) -> bytes:
    """What was checked is what is sent, so a repeated key cannot mean one thing here and another upstream."""
    return json.dumps(body, ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode(errors="replace")
