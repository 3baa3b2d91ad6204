"""A proxy on loopback that makes a cap hard: no call is sent until its worst case has been reserved in the log."""

import asyncio
import re
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from aiohttp import ClientSession, ClientTimeout, DummyCookieJar, web
from aiohttp_socks import ProxyConnector

from ghost_es.adapters.gateway.relay import Relay, Upstream
from ghost_es.core.config import Api, Price, is_loopback
from ghost_es.core.errors import Fault
from ghost_es.core.network import UNUSABLE_PROXY
from ghost_es.money.budget import Budget
from ghost_es.ports.sandbox import GatewayAddress
from ghost_es.storage.scratch import scratch_folder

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
    proxy = _proxy_for(relay.upstream.url)
    with (
        scratch_folder() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{folder}/gateway", family=socket.AF_UNIX) as unix,
    ):
        address, loop, stop = (
            GatewayAddress(tcp.getsockname()[1], folder / "gateway"),
            asyncio.new_event_loop(),
            asyncio.Event(),
        )
        thread = threading.Thread(target=loop.run_until_complete, args=(_serve(relay, [tcp, unix], proxy, stop),))
        thread.start()
        try:
            yield Gateway(relay, address)
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()
            loop.close()


def _proxy_for(url: str) -> str | None:
    """aiohttp would pass over ALL_PROXY. A local call never takes a proxy, which would take it off the machine."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or is_loopback(url) or proxy_bypass(parts.netloc):
        return None
    proxy = proxy.replace("socks5h://", "socks5://") if "://" in proxy else f"http://{proxy}"
    if not re.fullmatch(r"(?:https?://[^\s/]+|socks5://[^\s/]+:\d{1,5})/?", proxy):
        raise Fault(UNUSABLE_PROXY)
    return proxy


async def _serve(relay: Relay, sockets: list[socket.socket], proxy: str | None, stop: asyncio.Event) -> None:
    is_socks = proxy is not None and proxy.startswith("socks")
    async with ClientSession(
        timeout=ClientTimeout(connect=CONNECT_TIMEOUT_S, sock_read=SILENCE_TIMEOUT_S),
        cookie_jar=DummyCookieJar(),
        connector=ProxyConnector.from_url(proxy, rdns=True) if proxy and is_socks else None,
        proxy=None if is_socks else proxy,
    ) as session:
        application = web.Application(client_max_size=MAX_REQUEST_BYTES)
        application.router.add_route("*", "/{path:.*}", relay.handler(session))
        runner = web.AppRunner(application, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await runner.setup()
        for listening in sockets:
            await web.SockSite(runner, listening).start()
        await stop.wait()
        await runner.cleanup()
