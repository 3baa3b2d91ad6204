"""Any server that speaks OpenAI's Chat Completions: Ollama, llama.cpp, vLLM, or OpenAI itself."""

from ghost_es.models import CAPABLE_PROMPT_CHARS, Ask, prompt_chars
from ghost_es.models.http import Endpoint

FREE_PROMPT_CHARS = 9000  # fits Ollama's default context of 4,096 tokens, beside the answer


class OpenAIModel:
    steerable = False

    def __init__(self, endpoint: Endpoint, *, paid: bool) -> None:
        self.prompt_chars = prompt_chars(
            endpoint.config.context_tokens, CAPABLE_PROMPT_CHARS if paid else FREE_PROMPT_CHARS
        )
        self._endpoint = endpoint
        self._paid = paid

    def prepare(self) -> None:
        self._endpoint.prepare()

    def answer(self, ask: Ask) -> str:
        body: dict[str, object] = {"messages": ask.messages()}
        if not self._paid:  # hosted reasoning models refuse a temperature
            body["temperature"] = ask.temperature
        return self._endpoint.ask(
            ask.stage, "/chat/completions", body, lambda r: str(r["choices"][0]["message"]["content"] or "")
        )
