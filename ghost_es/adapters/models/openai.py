"""Any server that speaks OpenAI's Chat Completions: Ollama, llama.cpp, vLLM, or OpenAI itself."""

from ghost_es.adapters.gateway.dialects import Body
from ghost_es.adapters.models.http import HttpModel, Piece
from ghost_es.ports.models import Ask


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
