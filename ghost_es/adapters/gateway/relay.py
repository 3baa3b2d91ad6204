"""One call: check it, reserve its worst case, forward it, and settle."""

import asyncio
import json
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

import aiohttp
import apsw
from aiohttp import web
from aiohttp_socks import ProxyConnectionError, ProxyError, ProxyTimeoutError

from ghost_es.adapters.gateway.api_errors import ApiError
from ghost_es.adapters.gateway.dialects import Body, Dialect, Unpriceable, anthropic, chat, responses
from ghost_es.adapters.gateway.tap import Tap
from ghost_es.core.config import Api, Price
from ghost_es.core.errors import Fault, ModelRefused
from ghost_es.core.text import redact
from ghost_es.money.budget import Budget, Grant, OverCap
from ghost_es.money.prices import Tariff, Unpriced

ROUTES: dict[tuple[Api, str], Dialect] = {
    ("anthropic", "/v1/messages"): anthropic,
    ("openai", "/v1/responses"): responses,
    ("openai", "/v1/chat/completions"): chat,
}
PASSED_ON = ("accept", "user-agent", "anthropic-version", "anthropic-beta")
PASSED_BACK = ("retry-after", "retry-after-ms", "x-should-retry")
REFUSAL_STATUS = {"anthropic": 402, "openai": 400}  # what each API's own CLI does not retry
TEMPLATE_TOKENS = 1000  # what a provider adds of its own, such as the instructions for tools
MAYBE_BILLED = (408, 504, 524)  # something on the way gave up, and the model may have gone on
NOTHING_WAS_SENT = (
    *(aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL, aiohttp.ClientHttpProxyError),
    *(ProxyError, ProxyConnectionError, ProxyTimeoutError),
)
RECHECK_S = 1  # another process may hold the reservation that a call waits for


class Upstream(NamedTuple):
    api: Api
    url: str
    key: str


class Relay:
    def __init__(self, upstream: Upstream, budget: Budget, prices: Mapping[str, Price]) -> None:
        self.upstream = upstream
        self.token = f"sk-ghost-{secrets.token_hex(24)}"
        self.over_cap: OverCap | None = None
        self.fault: Fault | ModelRefused | None = None  # what went wrong with the last call, if anything did
        self.is_the_seats_fault = False  # its own requests went wrong, and would again
        self.silent_s = 0.0  # of a call that was ended while it waited
        self._has_answered = False
        self._budget, self._prices = budget, prices
        self._settled = asyncio.Event()

    def handler(self, session: aiohttp.ClientSession) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
        async def handle(request: web.Request) -> web.StreamResponse:
            offered = request.headers.get("x-api-key") or request.headers.get("authorization", "").rpartition(" ")[2]
            if not secrets.compare_digest(offered.encode(errors="replace"), self.token.encode()):
                return _error(401, "This gateway takes only its own run's token.")
            if not (request.method == "POST" and (dialect := ROUTES.get((self.upstream.api, request.path)))):
                return _error(404, "This gateway forwards only model calls.")
            try:
                return await self._call(session, request, dialect)
            except OverCap as refusal:
                self.over_cap = refusal
                return _error(REFUSAL_STATUS[self.upstream.api], str(refusal))
            except (Unpriced, Unpriceable) as refusal:
                return self._fail(
                    REFUSAL_STATUS[self.upstream.api], f"The gateway refused a call. {refusal}", by_seat=True
                )
            except apsw.Error as error:
                return self._fail(REFUSAL_STATUS[self.upstream.api], f"A charge could not be logged: {error}.")

        return handle

    async def _call(self, session: aiohttp.ClientSession, request: web.Request, dialect: Dialect) -> web.StreamResponse:
        try:
            body = json.loads(await request.read())
            tariff = Tariff(body["model"].strip(), self.upstream.api, self._prices, self.upstream.url)
            demand = dialect.demand(body)
            # No token is shorter than a byte.
            input_tokens = len(_encode(body)) + TEMPLATE_TOKENS + demand.extra_input_tokens
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Unpriceable("a request that is not well formed") from None
        input_micros, micros_a_token = tariff.worst_case(input_tokens, demand.billable_as)
        grant = await self._reserve(tariff.model, input_micros, micros_a_token * demand.answers, demand.output_tokens)
        tap = Tap(dialect, tariff)
        try:
            dialect.limit(body, grant.output_tokens, self.upstream.url)
            return await self._forward(session, request, body, tap)
        finally:
            self._budget.settle(grant.reserved, tap.micros)
            self._settled.set()

    async def _reserve(self, model: str, input_micros: Decimal, micros_a_token: Decimal, wanted: int) -> Grant:
        while not (grant := self._budget.reserve(model, input_micros, micros_a_token, wanted)):
            self._settled.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(RECHECK_S):
                    await self._settled.wait()
        return grant

    async def _forward(
        self, session: aiohttp.ClientSession, request: web.Request, body: Body, tap: Tap
    ) -> web.StreamResponse:
        api, url, key = self.upstream
        headers = {name: request.headers[name] for name in PASSED_ON if name in request.headers}
        headers |= {"x-api-key": key} if api == "anthropic" else {"authorization": f"Bearer {key}"}
        reply, started = web.StreamResponse(), time.monotonic()
        try:
            async with session.post(
                url.removesuffix("/v1") + request.path
                if api == "anthropic"
                else url + request.path.removeprefix("/v1"),
                params={"beta": "true"} if "beta" in request.query else {},
                data=_encode(body),
                headers=headers | {"content-type": "application/json"},
                allow_redirects=False,
            ) as answer:
                if answer.status >= 300:
                    tap.micros = None if answer.status in MAYBE_BILLED else Decimal()
                    said = self._without_the_key((await answer.content.read(10_000)).decode(errors="replace"))
                    if answer.status == 400 and chat.drop_the_old_limit(body, said):
                        tap.micros = None
                        return await self._forward(session, request, body, tap)
                    self._note(ApiError(url, answer.status, said))
                    return web.Response(
                        status=answer.status if answer.status >= 400 else 502,
                        text=said,
                        content_type="application/json",
                        headers={name: answer.headers[name] for name in PASSED_BACK if name in answer.headers},
                    )
                reply.content_type = answer.content_type
                await reply.prepare(request)
                async for piece in answer.content.iter_any():
                    tap.feed(piece)
                    await reply.write(piece)
                tap.finish()
        except NOTHING_WAS_SENT as error:
            tap.micros = Decimal()
            return self._fail(502, f"{url} cannot be reached ({redact(str(error))}).\nCheck the network and base_url.")
        except (aiohttp.ClientError, ConnectionError, TimeoutError):
            pass
        except asyncio.CancelledError:
            self.silent_s = 0 if tap.micros is not None else time.monotonic() - max(started, tap.heard_at)
            if tap.micros is not None:  # a client may hang up as soon as it has read the last event
                self._note_the_ending(tap)
            raise
        self._note_the_ending(tap)
        if tap.micros is None:
            failure = self._fail(502, f"{url} {tap.trouble}, so the call's worst case was charged.\nTry again later.")
            failure.headers["x-should-retry"] = "false"
            return reply if reply.prepared else failure
        return reply

    def _note_the_ending(self, tap: Tap) -> None:
        self.fault, self.silent_s = ModelRefused() if tap.is_refusal else None, 0
        if tap.error:
            self._note(ApiError(self.upstream.url, 200, self._without_the_key(json.dumps(tap.error))))
        self._has_answered = True

    def _note(self, error: ApiError) -> None:
        self.fault, self.is_the_seats_fault = error.explained(), error.is_too_long and self._has_answered

    def _without_the_key(self, said: str) -> str:
        return said.replace(self.upstream.key or self.token, "[redacted]")

    def _fail(self, status: int, message: str, *, by_seat: bool = False) -> web.Response:
        self.fault, self.is_the_seats_fault = Fault(message), by_seat and self._has_answered
        return _error(status, message)


def _encode(body: Body) -> bytes:
    """What was checked is what is sent, so a repeated key cannot mean one thing here and another upstream."""
    return json.dumps(body, ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode(errors="replace")


def _error(status: int, message: str) -> web.Response:
    return web.json_response(
        {"type": "error", "error": {"type": "invalid_request_error", "message": message}}, status=status
    )
