"""The API that calls go to, one request to it, and what its errors mean."""

import re
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import httpx
from socksio import SOCKSError

from ghost_es.adapters.network import Unreachable, client_for
from ghost_es.core.config import Api, seconds
from ghost_es.core.errors import Fault, ModelRefused
from ghost_es.core.text import one_line, redact

CONNECT_TIMEOUT_S = 10
MAX_ERROR_BYTES = 10_000
NOTHING_WAS_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL, SOCKSError)


class Upstream(NamedTuple):
    api: Api
    url: str
    key: str
    timeout: str  # of one call
    how_to_change_model: str

    def url_of(self, route: str) -> str:
        return self.url.removesuffix("/v1") + route if self.api == "anthropic" else self.url + route.removeprefix("/v1")

    def without_the_key(self, said: str) -> str:
        return said.replace(self.key, "[redacted]") if self.key else said

    def client(self) -> httpx.Client:
        key = {"x-api-key": self.key} if self.api == "anthropic" else {"authorization": f"Bearer {self.key}"}
        headers = {"content-type": "application/json"} | (key if self.key else {})
        timeout = httpx.Timeout(seconds(self.timeout), connect=CONNECT_TIMEOUT_S)
        return client_for(self.url, headers=headers, timeout=timeout)


class Exchange:
    """One request, and as much of its answer as has come. Another thread may abandon it."""

    def __init__(
        self, route: str, headers: Mapping[str, str], pass_on: Callable[[str, bytes], None] | None = None
    ) -> None:
        """`pass_on` is given the content type and each piece of a successful answer, as it comes."""
        self.route, self._sent_headers, self._pass_on = route, headers, pass_on
        self.status, self.headers, self.received = 0, httpx.Headers(), bytearray()
        self.heard_at = time.monotonic()
        self.is_abandoned = False
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()

    def post(self, upstream: Upstream, content: bytes, deadline: float) -> Fault | None:
        """Returns what went wrong on the way, if anything did."""
        self.status, self.received, self.heard_at = 0, bytearray(), time.monotonic()
        url, tracing = upstream.url_of(self.route), {"trace": self._keep_the_socket}
        try:
            with (
                upstream.client() as client,
                client.stream("POST", url, content=content, headers=self._sent_headers, extensions=tracing) as answer,
            ):
                self._read(answer, deadline)
        except Unreachable as unusable_proxy:
            return unusable_proxy
        except NOTHING_WAS_SENT as error:
            return Unreachable(
                f"{upstream.url} cannot be reached ({redact(str(error))}).\n"
                "Start the server, or check the network and base_url."
            )
        except httpx.TimeoutException:
            return Fault(
                f"No whole answer from {upstream.url} in {upstream.timeout}.\nRaise timeout, or use a quicker model."
            )
        except httpx.HTTPError:
            return Fault(f"{upstream.url} cut its answer short.\nTry again later.")
        finally:
            self._disconnect()
        return None

    def abandon(self) -> None:
        self.is_abandoned = True
        self._disconnect()

    def _read(self, answer: httpx.Response, deadline: float) -> None:
        self.status, self.headers = answer.status_code, answer.headers
        for piece in answer.iter_bytes():
            self.received += piece
            self.heard_at = time.monotonic()
            if answer.is_success and self._pass_on:
                self._pass_on(answer.headers.get("content-type", "application/json"), piece)
            if not answer.is_success and len(self.received) > MAX_ERROR_BYTES:
                return
            if self.heard_at > deadline:
                raise httpx.ReadTimeout("past the deadline")

    def _keep_the_socket(self, event: str, details: dict[str, Any]) -> None:
        """Only shutting its socket down wakes a thread that waits for an answer."""
        if event.endswith("connect_tcp.complete"):
            with self._lock:
                if self.is_abandoned:
                    details["return_value"].close()
                    raise httpx.ConnectError("the call was abandoned")
                self._socket = details["return_value"].get_extra_info("socket").dup()  # TLS takes over the original

    def _disconnect(self) -> None:
        with self._lock:
            if self._socket:
                with self._socket, suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)
                self._socket = None


BUSY = (429, 500, 502, 503, 504, 529)
# By code where there is one. Anthropic gives an empty account and a long prompt the type of any bad request.
_NO_CREDIT = re.compile(r"insufficient_quota|billing_error|billing_hard_limit|credit balance|usage limits", re.I)
_TOO_LONG = re.compile(r"too long|context.?(?:length|size|window)|max(?:imum)?.model.len", re.I)
_REFUSED = re.compile(r'"(?:content_filter|content_policy_violation|invalid_prompt|(?:cyber|bio)_policy)"')
_NO_MODEL = re.compile(r"not_found|\bmodel.{0,120}(?:deprecated|retired|decommissioned)", re.I)


class ApiError(Fault):
    def __init__(self, upstream: Upstream, status: int, said: str, headers: Mapping[str, str]) -> None:
        """The status is 200 for an error inside an answer."""
        self.headers, self.may_pass = headers, False
        self.is_too_long = status == 413 or (status in (200, 400) and bool(_TOO_LONG.search(said)))
        if status == 402 or _NO_CREDIT.search(said):
            advice = "The account is out of credit, or at its spending limit. Add credit, or raise that limit."
        elif self.is_too_long or _TOO_LONG.search(said):  # llama.cpp says so with a 500
            advice = "Set context_tokens to what this server allows."
        elif status == 404 or (status not in BUSY and _NO_MODEL.search(said)):
            advice = f"The model is retired or unknown there, unless base_url is wrong. {upstream.how_to_change_model}"
        elif status in (401, 403):
            advice = "Check the key."
        else:
            self.may_pass = status in (200, *BUSY)
            advice = "Try again later." if self.may_pass or status >= 500 else "Check model and base_url."
        how = "ended its answer with an error" if status == 200 else f"answered {status}"
        super().__init__(f"{upstream.url} {how}: {one_line(upstream.without_the_key(said), 200)}\n{advice}")


def explained(upstream: Upstream, status: int, said: str, headers: Mapping[str, str]) -> ApiError | ModelRefused:
    return ModelRefused() if _REFUSED.search(said) else ApiError(upstream, status, said, headers)
