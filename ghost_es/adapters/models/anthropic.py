"""Anthropic's Messages API."""

from collections.abc import Callable
from typing import Any

from ghost_es.adapters.gateway.dialects.anthropic import is_refusal
from ghost_es.adapters.models.http import Completion, Endpoint
from ghost_es.core.config import ModelConfig
from ghost_es.money.budget import Budget
from ghost_es.ports.models import Ask, Model, prompt_chars
from ghost_es.ports.sandbox import Sandbox
from ghost_es.storage.workspace import Workspace


class AnthropicModel(Model):
    steerable = False

    def __init__(
        self, workspace: Workspace, config: ModelConfig, budget: Budget | None, sandbox: Callable[[], Sandbox]
    ) -> None:
        self.prompt_chars = prompt_chars(config.context_tokens)
        self._endpoint = Endpoint(workspace, config, budget)

    def prepare(self) -> None:
        self._endpoint.prepare()

    def answer(self, ask: Ask) -> str:
        messages: list[dict[str, Any]] = [*ask.messages()]
        # A build's next call repeats this one. The first message is marked too, since it outlives any trimming.
        for message in (messages[:1] + messages[1:][-1:]) * (ask.stage == "build"):
            message["content"] = [{"type": "text", "text": message["content"], "cache_control": {"type": "ephemeral"}}]
        return self._endpoint.ask(ask.stage, "/v1/messages", {"messages": messages}, _read)


def _read(message: Any) -> Completion:
    text = "".join(block["text"] for block in message["content"] if block["type"] == "text")
    is_cut = message.get("stop_reason") in ("max_tokens", "model_context_window_exceeded")
    return Completion(text, is_cut, is_refusal(message))
