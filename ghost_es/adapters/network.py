"""How an API is reached from this machine: its proxy and its certificates."""

import ssl
from functools import cache
from typing import Any

import httpx

from ghost_es.core.config import is_loopback
from ghost_es.core.errors import Fault
from ghost_es.storage.credentials import UNUSABLE_PROXY


class Unreachable(Fault):
    """Nothing was sent, so nothing is billed."""


def client_for(url: str, **options: Any) -> httpx.Client:
    """A proxy would take a local call off the machine, so none is used for one."""
    try:
        return httpx.Client(verify=_certificates(), trust_env=not is_loopback(url), **options)
    except (ValueError, httpx.InvalidURL):
        raise Unreachable(UNUSABLE_PROXY) from None


@cache
def _certificates() -> ssl.SSLContext:
    context = httpx.create_ssl_context()
    context.load_default_certs()  # where a company puts its own authority
    return context
