"""Any server that speaks OpenAI's Chat Completions: Ollama, llama.cpp, vLLM, or OpenAI itself."""

from collections.abc import Callable
from typing import Any

from ghost_es.adapters.gateway.dialects.chat import is_refusal
from ghost_es.adapters.models.http import Completion, Endpoint
from ghost_es.core.config import ModelConfig
from ghost_es.money.budget import Budget
from ghost_es.ports.models import CAPABLE_PROMPT_CHARS, Ask, Model, prompt_chars
from ghost_es.ports.sandbox import Sandbox
from ghost_es.storage.workspace import Workspace

FREE_PROMPT_CHARS = 9000  # fits Ollama's default context of 4,096 tokens, beside the answer


class OpenAIModel(Model):
    steerable = False

    def __init__(
        self, workspace: Workspace, config: ModelConfig, budget: Budget | None, sandbox: Callable[[], Sandbox]
    ) -> None:
        self._endpoint = Endpoint(workspace, config, budget)
        self.prompt_chars = prompt_chars(
            config.context_tokens, CAPABLE_PROMPT_CHARS if self._endpoint.is_paid else FREE_PROMPT_CHARS
        )

    def prepare(self) -> None:
        self._endpoint.prepare()

    def answer(self, ask: Ask) -> str:
        body: dict[str, object] = {"messages": ask.messages()}
        if not self._endpoint.is_paid:  # hosted reasoning models refuse a temperature
            body["temperature"] = ask.temperature
        return self._endpoint.ask(ask.stage, "/chat/completions", body, _read)


def _read(answer: Any) -> Completion:
    choice = answer["choices"][0]
    text = str(choice["message"].get("content") or "")
    return Completion(text, choice.get("finish_reason") == "length", is_refusal(answer))
