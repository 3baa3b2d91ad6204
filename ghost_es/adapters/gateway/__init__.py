"""A proxy on loopback that makes a cap hard: no call is sent until its worst case has been reserved in the log."""

import asyncio
import socket
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from aiohttp import ClientSession, ClientTimeout, DummyCookieJar, web

from ghost_es.adapters.gateway.relay import Relay, Upstream
from ghost_es.core.config import Api, Price, is_loopback
from ghost_es.money.budget import Budget
from ghost_es.ports.sandbox import GatewayAddress

DEFAULT_URLS: dict[Api, str] = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
MAX_REQUEST_BYTES = 32 << 20
CONNECT_TIMEOUT_S, SILENCE_TIMEOUT_S = 10, 300


class Gateway:
    def __init__(self, relay: Relay, address: GatewayAddress) -> None:
        self.relay = relay
        self.address = address
        self.token = relay.token
        self.base_url = base_url(relay.upstream.api, address.port)


def base_url(api: Api, port: int | str) -> str:
    """As each API's clients expect it."""
    return f"http://127.0.0.1:{port}{'/v1' if api == 'openai' else ''}"


@contextmanager
def open_gateway(api: Api, url: str | None, key: str, budget: Budget, prices: Mapping[str, Price]) -> Iterator[Gateway]:
    """Serves from a thread. Once this returns, every call has been settled."""
    relay = Relay(Upstream(api, (url or DEFAULT_URLS[api]).rstrip("/"), key), budget, prices)
    with (
        tempfile.TemporaryDirectory(prefix="ghost-es-") as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{folder}/gateway", family=socket.AF_UNIX) as unix,
    ):
        address, loop, stop = (
            GatewayAddress(tcp.getsockname()[1], Path(folder, "gateway")),
            asyncio.new_event_loop(),
            asyncio.Event(),
        )
        thread = threading.Thread(target=loop.run_until_complete, args=(_serve(relay, [tcp, unix], stop),))
        thread.start()
        try:
            yield Gateway(relay, address)
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()
            loop.close()


async def _serve(relay: Relay, sockets: list[socket.socket], stop: asyncio.Event) -> None:
    async with ClientSession(
        timeout=ClientTimeout(connect=CONNECT_TIMEOUT_S, sock_read=SILENCE_TIMEOUT_S),
        cookie_jar=DummyCookieJar(),
        trust_env=not is_loopback(relay.upstream.url),  # a proxy would take a local call off the machine
    ) as session:
        application = web.Application(client_max_size=MAX_REQUEST_BYTES)
        application.router.add_route("*", "/{path:.*}", relay.handler(session))
        runner = web.AppRunner(application, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await runner.setup()
        for listening in sockets:
            await web.SockSite(runner, listening).start()
        await stop.wait()
        await runner.cleanup()
