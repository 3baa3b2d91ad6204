"""Anthropic's Messages API."""

from typing import Any

from ghost_es.models import Ask, prompt_chars
from ghost_es.models.http import Endpoint


class AnthropicModel:
    steerable = False

    def __init__(self, endpoint: Endpoint) -> None:
        self.prompt_chars = prompt_chars(endpoint.config.context_tokens)
        self._endpoint = endpoint

    def prepare(self) -> None:
        self._endpoint.prepare()

    def answer(self, ask: Ask) -> str:
        messages: list[dict[str, Any]] = [*ask.messages()]
        # A build's next call repeats this one. The first message is marked too, since it outlives any trimming.
        for message in (messages[:1] + messages[1:][-1:]) * (ask.stage == "build"):
            message["content"] = [{"type": "text", "text": message["content"], "cache_control": {"type": "ephemeral"}}]
        return self._endpoint.ask(ask.stage, "/v1/messages", {"messages": messages}, _text_of)


def _text_of(message: Any) -> str:
    return "".join(block["text"] for block in message["content"] if block["type"] == "text")
