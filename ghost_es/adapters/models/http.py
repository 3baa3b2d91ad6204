"""A model behind an HTTP API. A paid one is called through the gateway, so there is one way of counting money."""

import time
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import httpx

from ghost_es.adapters.gateway.access import ApiAccess
from ghost_es.adapters.gateway.api_errors import ApiError, wait_s
from ghost_es.adapters.gateway.dialects import error_in
from ghost_es.core.config import ModelConfig, is_loopback, seconds
from ghost_es.core.errors import Fault, ModelRefused
from ghost_es.core.network import UNUSABLE_PROXY
from ghost_es.core.text import one_line
from ghost_es.money.budget import Budget, paying_from
from ghost_es.money.prices import costs_money
from ghost_es.ports.models import Purpose, without_reasoning
from ghost_es.storage.workspace import Workspace

CONNECT_TIMEOUT_S = 10
OUTPUT_TOKENS, BUILD_OUTPUT_TOKENS = 4096, 8192  # which nearly every model accepts
THINKING_TOKENS = 32_000  # for one that has shown that it needs more


class Completion(NamedTuple):
    text: str
    is_cut: bool  # at the output limit
    is_refusal: bool


Reader = Callable[[Any], Completion]


class Endpoint:
    def __init__(self, workspace: Workspace, config: ModelConfig, budget: Budget | None) -> None:
        self.config, self._payer = config, ApiAccess(config, config.api, workspace.home, workspace.config.prices)
        self.is_paid = costs_money(config, workspace.config)
        self._budget = paying_from(budget, config) if self.is_paid else None
        self._needs_room = False

    def prepare(self) -> None:
        self._payer.secret()
        if self._budget:
            self._payer.tariff()

    def ask(self, stage: Purpose, path: str, body: dict[str, object], read: Reader) -> str:
        """Thinking counts as output, so an answer that is cut off is asked for once more, with room for it."""
        for limit in self._limits(stage):
            answer = self._complete(path, {"model": self.config.model_name, "max_tokens": limit, **body}, read)
            if answer.is_refusal:
                raise ModelRefused
            # A builder is told that its block was cut off, and writes it in parts.
            if not answer.is_cut or (stage == "build" and without_reasoning(answer.text).strip()):
                return answer.text
            self._needs_room = True
        table = "distil" if stage == "consolidate" else stage
        raise Fault(
            f"{self.config.model_name} reached its output limit of {limit:,} tokens, or what the cap or its context "
            f"left of them, before it had answered. Thinking counts as output.\n"
            f"Raise output_tokens and context_tokens for [{table}], or use a model that thinks less."
        )

    def _limits(self, stage: Purpose) -> list[int]:
        if self.config.output_tokens:
            return [self.config.output_tokens]
        context = self.config.context_tokens or 1 << 20
        usual, roomy = BUILD_OUTPUT_TOKENS if stage == "build" else OUTPUT_TOKENS, min(THINKING_TOKENS, context // 4)
        return [roomy] if self._needs_room or roomy <= usual else [usual, roomy]

    def _complete(self, path: str, body: dict[str, object], read: Reader) -> Completion:
        if not self._budget:
            return self._post(self.config.base_url or "", path, self._payer.secret(), body, read)
        with self._payer.gateway(self._budget) as gateway:
            try:
                return self._post(gateway.base_url, path, gateway.token, body, read)
            except Fault as fault:
                raise gateway.relay.over_cap or gateway.relay.fault or fault from None

    def _post(self, base_url: str, path: str, key: str, body: dict[str, object], read: Reader) -> Completion:
        url = base_url.rstrip("/") + path
        for tries in count(1):
            response = self._send(url, key, body)
            said = response.text.replace(key, "[redacted]") if key else response.text
            if response.is_success:
                try:
                    if not error_in(answer := response.json()):
                        return read(answer)
                except (ValueError, LookupError, TypeError, AttributeError):
                    raise Fault(
                        f"{url} answered with no completion: {one_line(said, 200)}\nCheck model and base_url."
                    ) from None
            error = ApiError(url, response.status_code, said)
            if not error.may_pass or (wait := wait_s(response.headers, tries)) is None:
                break
            time.sleep(wait)
        raise error.explained()

    def _send(self, url: str, key: str, body: dict[str, object]) -> httpx.Response:
        try:
            return httpx.post(
                url,
                json=body,
                headers={"anthropic-version": "2023-06-01"} | ({"Authorization": f"Bearer {key}"} if key else {}),
                timeout=httpx.Timeout(seconds(self.config.timeout), connect=CONNECT_TIMEOUT_S),
                trust_env=not is_loopback(url),  # a proxy would take the prompt off the machine
            )
        except httpx.ReadTimeout:
            raise Fault(
                f"No answer from {url} in {self.config.timeout}.\nRaise timeout, or use a quicker model."
            ) from None
        except ValueError:
            raise Fault(UNUSABLE_PROXY) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Fault(f"No answer from {url}: {error}.\nStart the server, or correct base_url.") from None
