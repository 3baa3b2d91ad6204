"""Anthropic's Messages API."""

from collections.abc import Mapping
from typing import ClassVar

from ghost_es.adapters.gateway.dialects import Body
from ghost_es.adapters.models.http import HttpModel, Piece
from ghost_es.ports.models import Ask


class AnthropicModel(HttpModel):
    ROUTE = "/v1/messages"
    HEADERS: ClassVar[Mapping[str, str]] = {"anthropic-version": "2023-06-01"}

    def _request(self, ask: Ask) -> Body:
        messages: list[Body] = [*ask.messages()]
        if ask.stage == "build":
            # A build's next call repeats this one. The first message is marked too, since it outlives any trimming.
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
