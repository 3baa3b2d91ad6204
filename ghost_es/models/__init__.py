"""A model answers a prompt. When it cannot, that is a Fault: no idea is to blame."""

from typing import Literal, Protocol

from msgspec import Struct


class Ask(Struct, frozen=True, kw_only=True):
    stage: Literal["expand", "build", "distil"]
    prompt: str
    # The rest steers a small model. Other providers may ignore it, so callers must not rely on it.
    max_tokens: int
    temperature: float = 0.0
    prefill: str = ""  # how the answer begins
    grammar: str | None = None  # GBNF, for what follows the prefill


class Model(Protocol):
    prompt_chars: int  # how much it can be given to read

    def prepare(self) -> None:
        """Finds or fetches what it needs, so that a fault shows before a build is paid for."""

    def answer(self, ask: Ask) -> str: ...
