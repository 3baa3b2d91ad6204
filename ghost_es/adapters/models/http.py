"""Models behind an HTTP API: Anthropic's Messages, and any server that speaks OpenAI's Chat Completions."""

import json
import re
import time
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import ClassVar, NamedTuple

from ghost_es.adapters.gateway import Payer
from ghost_es.adapters.gateway.dialects import MALFORMED, Body, messages_in
from ghost_es.adapters.gateway.metered import CallResult, MeteredApi
from ghost_es.adapters.gateway.upstream import ApiError, Exchange
from ghost_es.adapters.network import Unreachable
from ghost_es.core.config import ModelConfig, is_loopback
from ghost_es.core.errors import Fault, ModelRefused, OutOfRoom
from ghost_es.core.text import one_line
from ghost_es.money.budget import Budget
from ghost_es.money.prices import costs_money
from ghost_es.ports.models import CAPABLE_PROMPT_CHARS, Ask, Model, Purpose, prompt_chars, without_reasoning
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

OUTPUT_TOKENS, BUILD_OUTPUT_TOKENS = 4096, 8192  # which nearly every model accepts
THINKING_TOKENS = 32_000  # for one that has shown that it needs more
FREE_PROMPT_CHARS = 9000  # fits Ollama's default context of 4,096 tokens, beside the answer
BACKOFF_S, MAX_WAIT_S = (0.5, 1.0), 120
OUT_OF_ROOM = {"max_tokens", "model_context_window_exceeded", "length"}


class Piece(NamedTuple):
    """Of an answer, or all of it."""

    text: str = ""
    stop_reason: str | None = None


class HttpModel(Model):
    ROUTE: ClassVar[str]
    HEADERS: ClassVar[Mapping[str, str]] = {}

    def __init__(self, workspace: Workspace, config: ModelConfig, budget: Budget) -> None:
        self._config, self._payer = config, Payer(workspace, config, config.api)
        self._is_paid = costs_money(config, workspace.config)
        self._budget = budget
        self._needs_room = False
        self.prompt_chars = prompt_chars(
            config.context_tokens, CAPABLE_PROMPT_CHARS if self._is_paid else FREE_PROMPT_CHARS
        )

    @abstractmethod
    def _request(self, ask: Ask) -> Body: ...

    @abstractmethod
    def _piece_in(self, message: Body) -> Piece:
        """From one event of a stream, or from a whole answer."""

    def prepare(self) -> None:
        self._payer.secret()
        if self._is_paid:
            self._payer.tariff()

    def answer(self, ask: Ask) -> str:
        """Thinking counts as output, so an answer that is cut off is asked for once more, with room for it."""
        api, model = self._payer.metered_api(self._budget, is_free=not self._is_paid), self._config.model_name
        for limit in self._limits(ask.stage):
            result = self._call(api, {"model": model, "max_tokens": limit, "stream": True, **self._request(ask)})
            text, stop_reason = self._whole_answer(api, result)
            # A builder is told that its block was cut off, and writes it in parts.
            if stop_reason not in OUT_OF_ROOM or (ask.stage == "build" and without_reasoning(text).strip()):
                return text
            if result.limit_was_lowered:
                raise OutOfRoom(
                    f"{model} used all the output that the cap left it before it had answered. Thinking counts as "
                    "output.\nRaise run_usd under [budget], or use a model that thinks less."
                )
            self._needs_room = True
        raise OutOfRoom(
            f"{model} reached its output limit of {limit:,} tokens, or what its context left of them, before it had "
            "answered. Thinking counts as output.\n"
            f"Raise output_tokens and context_tokens under [{self._payer.table}], or use a model that thinks less."
        )

    def _limits(self, stage: Purpose) -> list[int]:
        if self._config.output_tokens:
            return [self._config.output_tokens]
        context = self._config.context_tokens or 1 << 20
        usual, roomy = BUILD_OUTPUT_TOKENS if stage == "build" else OUTPUT_TOKENS, min(THINKING_TOKENS, context // 4)
        return [roomy] if self._needs_room or roomy <= usual else [usual, roomy]

    def _call(self, api: MeteredApi, body: Body, tries: int = 1) -> CallResult:
        result = api.call(Exchange(self.ROUTE, self.HEADERS), dict(body))
        match result.error:
            case ApiError(may_pass=True, headers=headers):
                wait = wait_s(headers, tries)
            case Unreachable() if not is_loopback(api.upstream.url):
                wait = wait_s({}, tries)
            case _:
                wait = None
        if wait is None:
            return result
        time.sleep(wait)
        return self._call(api, body, tries + 1)

    def _whole_answer(self, api: MeteredApi, result: CallResult) -> Piece:
        """One that came to its end is used even if its usage did not: that would only buy it again."""
        if isinstance(result.error, ApiError | ModelRefused):
            raise result.error
        pieces: list[Piece] = []
        with suppress(*MALFORMED):
            pieces = [self._piece_in(json.loads(message)) for message in messages_in(result.answer)]
        if stop_reasons := [piece.stop_reason for piece in pieces if piece.stop_reason]:
            return Piece("".join(piece.text for piece in pieces), stop_reasons[-1])
        if result.error and (b"data:" in result.answer or not result.answer):
            raise result.error
        said = api.upstream.without_the_key(result.answer.decode(errors="replace"))
        raise Fault(f"{api.upstream.url} answered with no completion: {one_line(said, 200)}\nCheck model and base_url.")


class AnthropicModel(HttpModel):
    ROUTE = "/v1/messages"
    HEADERS: ClassVar[Mapping[str, str]] = {"anthropic-version": "2023-06-01"}

    def _request(self, ask: Ask) -> Body:
        messages: list[Body] = [*ask.messages()]
        if ask.stage == "build" or ask.facts.get("looks"):
            # The next call repeats this one. The first message is marked too, since it outlives any trimming.
            for message in messages[:1] + messages[1:][-1:]:
                text = message["content"]
                message["content"] = [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]
        return {"messages": messages}

    def _piece_in(self, message: Body) -> Piece:
        match message:
            case {"content": [*blocks]}:
                text = "".join(block["text"] for block in blocks if block["type"] == "text")
                return Piece(text, message.get("stop_reason") or "end_turn")
            case {"delta": {"text": str(text)}} | {"content_block": {"text": str(text)}}:
                return Piece(text)
            case {"type": "message_delta", "delta": {"stop_reason": stop_reason}}:
                return Piece(stop_reason=stop_reason)
        return Piece()


class OpenAIModel(HttpModel):
    ROUTE = "/v1/chat/completions"

    def _request(self, ask: Ask) -> Body:
        messages = ask.messages()
        if ask.stage == "build":  # when its context is full, Ollama drops the oldest messages but the system's
            messages[:1] = [
                {"role": "system", "content": messages[0]["content"]},
                {"role": "user", "content": "Begin."},
            ]
        body: Body = {"messages": messages, "stream_options": {"include_usage": True}}
        if not self._is_paid:  # hosted reasoning models refuse a temperature
            body["temperature"] = ask.temperature
        return body

    def _piece_in(self, message: Body) -> Piece:
        match message.get("choices"):
            case [{"message": {**said}} as choice, *_] if "delta" not in choice:
                return Piece(str(said.get("content") or ""), choice.get("finish_reason") or "stop")
            case [choice, *_]:
                return Piece(str((choice.get("delta") or {}).get("content") or ""), choice.get("finish_reason"))
        return Piece()


def wait_s(headers: Mapping[str, str], tries: int) -> float | None:
    """How long to wait after so many tries that were turned away; None if it is time to give up."""
    if tries > len(BACKOFF_S) or headers.get("x-should-retry") == "false":
        return None
    asked = _retry_after_s(headers)
    return None if asked > MAX_WAIT_S else asked or BACKOFF_S[tries - 1]


def _retry_after_s(headers: Mapping[str, str]) -> float:
    for name, unit_s in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", headers.get(name, "")):
            return float(headers[name]) * unit_s
    with suppress(ValueError):
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - clock.now(), 0)
    return 0
