"""The gateway: a seat that is another program calls this on loopback, with a token in place of the key."""

import json
import secrets
import selectors
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from typing import Any

import apsw
from msgspec import Struct

from ghost_es.adapters.gateway.dialects import ROUTES, Unpriceable
from ghost_es.adapters.gateway.metered import CallResult, MeteredApi
from ghost_es.adapters.gateway.upstream import ApiError, Exchange
from ghost_es.adapters.network import Unreachable
from ghost_es.core.config import Api
from ghost_es.core.errors import Fault, LogUnusable, ModelRefused
from ghost_es.core.text import redact
from ghost_es.money.budget import OverCap
from ghost_es.money.prices import Unpriced, Usage
from ghost_es.ports.sandbox import GatewayAddress
from ghost_es.storage.scratch import scratch_folder

MAX_REQUEST_BYTES = 32 << 20
PASSED_ON = ("accept", "user-agent", "anthropic-version", "anthropic-beta")
PASSED_BACK = ("retry-after", "retry-after-ms", "x-should-retry")
REFUSAL_STATUS = {"anthropic": 402, "openai": 400}  # what each API's own CLI does not retry
# Where the three APIs hold text, as against ids, signatures and images.
TEXT_FIELDS = {"system", "instructions", "messages", "input", "content", "text", "source", "output", "stdout", "stderr"}


class Calls(Struct):
    """How a seat's calls went. Final once the gateway has closed."""

    over_cap: OverCap | None = None
    error: Fault | ModelRefused | None = None  # of the last call that the seat waited for
    is_the_seats_fault: bool = False  # its own requests went wrong, and would again
    silent_s: float = 0  # if it left a call unfinished, how long that had been silent


class Gateway:
    def __init__(self, api: MeteredApi, address: GatewayAddress, logs_calls: bool) -> None:
        self.api, self.address, self._logs_calls = api, address, logs_calls
        self.token = f"sk-ghost-{secrets.token_hex(24)}"
        self.base_url = base_url(api.upstream.api, address.port)
        self.calls, self._has_answered = Calls(), False
        self._lock = threading.Lock()

    def call(self, exchange: Exchange, content: bytes) -> CallResult:
        is_the_requests_fault = False
        try:
            result = self.api.call(exchange, _redacted_request(content), is_logged=self._logs_calls)
        except (Unpriced, Unpriceable) as refusal:
            result, is_the_requests_fault = CallResult(Usage(), Fault(str(refusal))), True
        except Fault as fault:
            result = CallResult(Usage(), fault)
        except (apsw.Error, LogUnusable) as error:
            result = CallResult(Usage(), Fault(f"A charge could not be logged: {error}"))
        is_the_requests_fault |= isinstance(result.error, ApiError) and result.error.is_too_long
        with self._lock:
            if isinstance(result.error, OverCap):
                self.calls.over_cap = result.error
            elif exchange.is_abandoned and (result.is_unfinished or not exchange.status):
                self.calls.silent_s = time.monotonic() - exchange.heard_at
            else:
                self.calls = Calls(self.calls.over_cap, result.error, is_the_requests_fault and self._has_answered)
                self._has_answered |= exchange.status == 200
        return result


def base_url(api: Api, port: int | str) -> str:
    """As each API's clients expect it."""
    return f"http://127.0.0.1:{port}{'/v1' if api == 'openai' else ''}"


@contextmanager
def open_gateway(api: MeteredApi, *, logs_calls: bool = True) -> Iterator[Gateway]:
    """Once this returns, every call has been settled. A provider's calls are logged by its caller."""
    closer, closed = socket.socketpair()
    with (
        closer,
        closed,
        scratch_folder() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{folder}/gateway", family=socket.AF_UNIX) as unix,
    ):
        tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        gateway = Gateway(api, GatewayAddress(tcp.getsockname()[1], folder / "gateway"), logs_calls)
        thread = threading.Thread(target=_serve, args=(gateway, [tcp, unix], closed))
        thread.start()
        try:
            yield gateway
        finally:
            closer.close()
            thread.join()


def _serve(gateway: Gateway, listeners: list[socket.socket], closed: socket.socket) -> None:
    def answer(client: socket.socket) -> None:
        with client, suppress(OSError):
            _Request(client, "", gateway)  # type: ignore[arg-type]

    clients: dict[socket.socket, threading.Thread] = {}
    with selectors.DefaultSelector() as selector:
        for each in (*listeners, closed):
            selector.register(each, selectors.EVENT_READ, each)
        while (ready := selector.select()[0][0].data) is not closed:
            with suppress(OSError):
                client, _ = ready.accept()
                clients[client] = threading.Thread(target=answer, args=(client,))
                clients[client].start()
    for client in clients:
        with suppress(OSError):
            client.shutdown(socket.SHUT_RDWR)  # as if it had hung up
    for thread in clients.values():
        thread.join()


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Gateway  # type: ignore[assignment]
    _has_begun = False

    def do_POST(self) -> None:
        gateway, (path, _, query) = self.server, self.path.partition("?")
        try:
            content = self._content()
        except ValueError:
            return self._refuse(413, "This gateway takes requests of up to 32 MB.")
        offered = self.headers.get("x-api-key") or self.headers.get("authorization", "").rpartition(" ")[2]
        if not secrets.compare_digest(offered.encode(errors="replace"), gateway.token.encode()):
            return self._refuse(401, "This gateway takes only its own run's token.")
        if self.command != "POST" or (gateway.api.upstream.api, path) not in ROUTES:
            return self._refuse(404, "This gateway forwards only model calls.")
        headers = {name: value for name in PASSED_ON if (value := self.headers.get(name)) and value.isascii()}
        exchange = Exchange(f"{path}?beta=true" if "beta" in query else path, headers, self._pass_on)
        threading.Thread(target=self._watch_for_a_hang_up, args=(exchange,), daemon=True).start()
        try:
            return self._forward(exchange, content)
        finally:
            self.connection.shutdown(socket.SHUT_RDWR)  # which ends the answer, and the watching

    do_GET = do_HEAD = do_POST

    def _content(self) -> bytes:
        content, is_chunked = bytearray(), self.headers.get("transfer-encoding") == "chunked"
        while size := int(self.rfile.readline(20), 16) if is_chunked else int(self.headers.get("content-length", 0)):
            if not 0 < size <= MAX_REQUEST_BYTES - len(content):
                raise ValueError(size)
            content += self.rfile.read(size)
            if not is_chunked:
                break
            self.rfile.readline(2)
        return bytes(content)

    def _watch_for_a_hang_up(self, exchange: Exchange) -> None:
        with suppress(OSError):
            while self.connection.recv(4096):
                pass
        exchange.abandon()

    def _forward(self, exchange: Exchange, content: bytes) -> None:
        result, upstream = self.server.call(exchange, content), self.server.api.upstream
        if exchange.status >= 300:
            said = upstream.without_the_key(exchange.received.decode(errors="replace"))
            headers = {name: exchange.headers[name] for name in PASSED_BACK if name in exchange.headers}
            self._reply(exchange.status if exchange.status >= 400 else 502, said, headers)
        elif isinstance(result.error, Unreachable):
            self._refuse(502, str(result.error))
        elif result.usage is None:
            self._refuse(502, str(result.error), {"x-should-retry": "false"})
        elif result.error:
            self._refuse(REFUSAL_STATUS[upstream.api], str(result.error))

    def _pass_on(self, content_type: str, piece: bytes) -> None:
        with suppress(OSError):  # a client that has gone is noticed by the thread that watches it
            if not self._has_begun:
                self._begin(200, {"content-type": content_type})
            self.wfile.write(piece)

    def _refuse(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        error = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
        self._reply(status, json.dumps(error), headers or {})

    def _reply(self, status: int, text: str, headers: Mapping[str, str]) -> None:
        if not self._has_begun:  # or else the client has had the answer itself
            self._begin(status, {"content-type": "application/json", **headers})
            self.wfile.write(text.encode())

    def _begin(self, status: int, headers: Mapping[str, str]) -> None:
        self._has_begun = True
        self.send_response(status)
        for name, value in {**headers, "connection": "close"}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def _redacted_request(content: bytes) -> Any:
    try:
        return _redacted(json.loads(content))
    except (ValueError, RecursionError):
        raise Unpriceable("a request that is not well formed") from None


def _redacted(value: object) -> Any:
    """What the model itself said goes back untouched: the API checks it against its signatures."""
    match value:
        case str():
            return redact(value)
        case list():
            return [_redacted(part) for part in value]
        case {"role": "assistant"} | {"type": "thinking" | "reasoning" | "custom_tool_call"}:
            return value
        case {"type": "text", "data": text, **rest}:  # a plain document
            return _redacted({"type": "text", **rest}) | {"data": _redacted(text)}
        case dict():
            return {name: _redacted(part) if name in TEXT_FIELDS else part for name, part in value.items()}
    return value
