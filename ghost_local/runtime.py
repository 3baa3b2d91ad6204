"""A GGUF model in this process, on llama.cpp. It is small enough to need a prefill and a grammar."""

import os
import re
import secrets
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ghost_es.core.config import Backend, seconds
from ghost_es.core.errors import Fault
from ghost_es.money.budget import Budget
from ghost_es.ports.models import prompt_chars, without_reasoning
from ghost_es.storage.workspace import Workspace
from ghost_local import weights

CONTEXT_TOKENS = 4096
PROMPT_CHARS = 3200  # it reads about 70 characters a second on two cores
BATCH_TOKENS = 64  # a stop is noticed between batches
MAX_THREADS = 8
NO_THINKING = "<think>\n\n</think>\n"


class Ask(NamedTuple):
    prompt: str
    max_tokens: int
    temperature: float = 0.0
    prefill: str = ""  # how the answer begins
    grammar: str | None = None  # GBNF, for what follows the prefill


class SmallModel:
    def __init__(self, workspace: Workspace, config: Backend) -> None:
        self.budget: Budget | None = None  # under which its calls are logged
        self._identity = config.identity
        self.prompt_chars = prompt_chars(config.context_tokens, PROMPT_CHARS)
        self._context_tokens = config.context_tokens or CONTEXT_TOKENS
        self._name = config.model_name
        self._timeout = config.timeout
        self._home = workspace.home
        self._reporter = workspace.reporter

    def prepare(self) -> None:
        self._weights()

    def is_downloaded(self) -> bool:
        return weights.is_at_hand(self._name, self._home)

    def choose(self, prompt: str, options: Sequence[str]) -> str:
        """The first of the options that the answer names; empty if it names none."""
        grammar = "root ::= " + " | ".join(f'"{option}"' for option in options)
        said = re.findall(r"[a-z]+", without_reasoning(self.answer(Ask(prompt, 8, grammar=grammar))).lower())
        return next((word for word in said if word in options), "")

    def _weights(self) -> Path:
        _runtime()  # before gigabytes are fetched for nothing
        return weights.locate(self._name, self._home, self._reporter)

    def answer(self, ask: Ask) -> str:
        if not self.budget:
            return self._complete(ask)
        return self.budget.logged(self._identity, ask.prompt, lambda: self._complete(ask))

    def _complete(self, ask: Ask) -> str:
        server = _load(self._weights(), self._context_tokens)
        pieces: list[str] = []
        errors: list[str] = []
        stop = threading.Event()

        def receive(chunk: dict[str, Any]) -> bool:
            if "error" in chunk:
                errors.append(chunk["error"]["message"])
            pieces.extend(choice["delta"].get("content") or "" for choice in chunk.get("choices", ()))
            return stop.is_set()

        # On a thread of its own, since Python cannot handle Ctrl-C inside a call into C.
        with ThreadPoolExecutor(max_workers=1) as worker:
            try:
                worker.submit(server.handle_chat_completions, self._request(ask), receive).result(
                    timeout=seconds(self._timeout)
                )
            except TimeoutError:
                errors.append(f"no answer in {self._timeout}")
            finally:
                stop.set()
        if errors:
            raise Fault(f"The local model failed: {errors[0]}.\nRaise its timeout, or set model to another one.")
        return ask.prefill + "".join(pieces)

    def _request(self, ask: Ask) -> dict[str, Any]:
        # Spaced apart, so that a document cannot open a turn of its own.
        messages = [{"role": "user", "content": ask.prompt.replace("<|", "< |")}]
        if opening := (NO_THINKING if "smollm3" in self._name.lower() else "") + ask.prefill:
            messages.append({"role": "assistant", "content": opening})
        return {
            "messages": messages,
            "max_tokens": ask.max_tokens,
            "temperature": ask.temperature,
            "chat_template_kwargs": {"enable_thinking": False},
            "stream": True,
            "return_progress": True,
        } | ({"grammar": ask.grammar} if ask.grammar else {})


def _runtime() -> Any:
    try:
        import xllamacpp
    except ImportError as error:
        fix = "apt install libgomp1" if "libgomp" in str(error) else 'pip install ".[local]" in the checkout'
        raise Fault(
            f"The local model's runtime cannot be loaded ({error}).\n"
            f"Install it ({fix}), or use a server of your own: ghost-es try --help"
        ) from None
    return xllamacpp


@cache
def _load(path: Path, context_tokens: int) -> Any:
    runtime = _runtime()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    params = runtime.CommonParams()
    params.model.path = str(path)
    params.n_ctx, params.n_batch, params.n_ubatch, params.n_parallel = context_tokens, BATCH_TOKENS, BATCH_TOKENS, 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = min(cores, MAX_THREADS)
    params.cache_ram_mib = 256
    params.verbosity, params.warmup, params.ui, params.fit_params = -1, False, False, False
    params.api_keys = [secrets.token_hex()]  # it opens a loopback port whether or not that is wanted
    try:
        return runtime.Server(params)
    except RuntimeError as error:
        raise Fault(
            f"{path} could not be loaded as a model ({error}).\n"
            "Check that it is a GGUF file and that 4 GB of memory is free. A deleted download is fetched again."
        ) from None
