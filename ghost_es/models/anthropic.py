"""Anthropic's Messages API."""

from typing import Any

from ghost_es.models import PAID_PROMPT_CHARS, Ask
from ghost_es.models.http import Endpoint


class AnthropicModel:
    prompt_chars = PAID_PROMPT_CHARS
    steerable = False

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint

    def prepare(self) -> None:
        self._endpoint.prepare()

    def answer(self, ask: Ask) -> str:
        return self._endpoint.ask("/v1/messages", {"messages": [{"role": "user", "content": ask.prompt}]}, _text_of)


def _text_of(message: Any) -> str:
    return "".join(block["text"] for block in message["content"] if block["type"] == "text")
