"""Any server that speaks OpenAI's Chat Completions: Ollama, llama.cpp, vLLM."""

import os
from collections.abc import Mapping
from urllib.parse import urlsplit

import httpx

from ghost_es.config import ModelConfig, Price, seconds
from ghost_es.errors import Fault, UsageError
from ghost_es.home import Home
from ghost_es.models import Ask
from ghost_es.text import one_line

LOOPBACK = ("localhost", "127.0.0.1", "::1")
CONNECT_TIMEOUT_S = 10
MAX_TOKENS = 4096  # far above what is asked for, since a reasoning model thinks first


class OpenAIModel:
    prompt_chars = 9000  # fits Ollama's default context of 4,096 tokens, beside the answer

    def __init__(self, config: ModelConfig, home: Home, prices: Mapping[str, Price]) -> None:
        self._config = config
        self._home = home
        self._price = prices.get(config.model or "")
        self._url = f"{(config.base_url or '').rstrip('/')}/chat/completions"
        self._on_this_machine = urlsplit(self._url).hostname in LOOPBACK

    def prepare(self) -> None:
        if self._price:
            may_cost = bool(self._price.input or self._price.output)
        else:
            may_cost = bool(self._config.api_key_env or self._config.api_key_file) and not self._on_this_machine
        if may_cost:
            raise UsageError(
                f"{self._config.model} at {self._config.base_url} may cost money, which ghost-es cannot meter there.\n"
                f'If the server is free, say so: [prices."{self._config.model}"] with input = 0 and output = 0.'
            )
        self._key()

    def answer(self, ask: Ask) -> str:
        self.prepare()
        key = self._key()
        try:
            response = httpx.post(
                self._url,
                json={
                    "model": self._config.model,
                    "messages": [{"role": "user", "content": ask.prompt}],
                    "temperature": ask.temperature,
                    "max_tokens": MAX_TOKENS,
                },
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=httpx.Timeout(seconds(self._config.timeout), connect=CONNECT_TIMEOUT_S),
                trust_env=not self._on_this_machine,  # a proxy would take the prompt off the machine
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Fault(f"No answer from {self._url}: {error}.\nStart the server, or correct base_url.") from None
        if response.is_success:
            try:
                return str(response.json()["choices"][0]["message"]["content"] or "")
            except (ValueError, LookupError, TypeError):
                pass
        said = one_line(response.text.replace(key, "[redacted]") if key else response.text, 200)
        fix = "Check its key." if response.status_code in (401, 403) else "Check model and base_url."
        raise Fault(f"{self._url} answered {response.status_code} with no completion: {said}\n{fix}")

    def _key(self) -> str | None:
        """Only a key that the config names. One that happens to be in the environment is never used."""
        if source := self._config.api_key_file:
            path = self._home.path(source)
            key = path.read_text(errors="replace").strip() if path.is_file() else ""
        elif source := self._config.api_key_env:
            key = os.environ.get(source, "").strip()
        else:
            return None
        if not (key and key.isascii() and key.isprintable()):
            raise Fault(f"There is no usable API key in {source}.\nPut it there. A timer needs api_key_file.")
        return key
