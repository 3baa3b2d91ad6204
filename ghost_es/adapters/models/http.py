"""A model behind an HTTP API. A paid one is called through the gateway, so there is one way of counting money."""

import time
from collections.abc import Callable
from typing import Any

import httpx

from ghost_es.adapters.gateway.access import ApiAccess
from ghost_es.core.config import ModelConfig, is_loopback, seconds
from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line
from ghost_es.money.budget import Budget, paying_from
from ghost_es.money.prices import costs_money
from ghost_es.ports.models import Purpose
from ghost_es.storage.workspace import Workspace

CONNECT_TIMEOUT_S = 10
OUTPUT_TOKENS, BUILD_OUTPUT_TOKENS = 4096, 8192  # far above what is asked for, since a reasoning model thinks first
BUSY = (429, 500, 502, 503, 529)
BACKOFF_S, MAX_WAIT_S = (0.5, 1.0), 120


class Endpoint:
    def __init__(self, workspace: Workspace, config: ModelConfig, budget: Budget | None) -> None:
        self.config, self._payer = config, ApiAccess(config, config.api, workspace.home, workspace.config.prices)
        self.is_paid = costs_money(config, workspace.config)
        self._budget = paying_from(budget, config) if self.is_paid else None

    def prepare(self) -> None:
        self._payer.secret()
        if self._budget:
            self._payer.tariff()

    def ask(self, stage: Purpose, path: str, body: dict[str, object], text_of: Callable[[Any], str]) -> str:
        config = self.config
        usual = min(BUILD_OUTPUT_TOKENS if stage == "build" else OUTPUT_TOKENS, (config.context_tokens or 1 << 20) // 4)
        body = {"model": config.model_name, "max_tokens": config.output_tokens or usual, **body}
        if not self._budget:
            return self._post(self.config.base_url or "", path, self._payer.secret(), body, text_of)
        with self._payer.gateway(self._budget) as gateway:
            try:
                return self._post(gateway.base_url, path, gateway.token, body, text_of)
            except Fault as fault:
                raise gateway.relay.over_cap or gateway.relay.fault or fault from None

    def _post(self, base_url: str, path: str, key: str, body: dict[str, object], text_of: Callable[[Any], str]) -> str:
        url = base_url.rstrip("/") + path
        response = self._send(url, key, body)
        for backoff_s in BACKOFF_S:
            asked = response.headers.get("retry-after", "")
            wait_s = float(asked) if asked.replace(".", "", 1).isdecimal() else backoff_s
            if (
                response.status_code not in BUSY
                or response.headers.get("x-should-retry") == "false"
                or wait_s > MAX_WAIT_S
            ):
                break
            time.sleep(wait_s)
            response = self._send(url, key, body)
        if response.is_success:
            try:
                return text_of(response.json())
            except (ValueError, LookupError, TypeError):
                pass
        said = one_line(response.text.replace(key, "[redacted]") if key else response.text, 200)
        fix = "Check its key." if response.status_code in (401, 403) else "Check model, base_url and context_tokens."
        fix = "Try again later." if response.status_code in BUSY else fix
        raise Fault(f"{url} answered {response.status_code} with no completion: {said}\n{fix}")

    def _send(self, url: str, key: str, body: dict[str, object]) -> httpx.Response:
        try:
            return httpx.post(
                url,
                json=body,
                headers={"anthropic-version": "2023-06-01"} | ({"Authorization": f"Bearer {key}"} if key else {}),
                timeout=httpx.Timeout(seconds(self.config.timeout), connect=CONNECT_TIMEOUT_S),
                trust_env=not is_loopback(url),  # a proxy would take the prompt off the machine
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Fault(f"No answer from {url}: {error}.\nStart the server, or correct base_url.") from None
