"""A model answers a prompt. When it cannot, that is a Fault: no idea is to blame."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from msgspec import Struct

from ghost_es.core.config import ModelConfig
from ghost_es.core.text import redact
from ghost_es.money.budget import Budget

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DIMENSIONS = 384  # of an embedding
CAPABLE_PROMPT_CHARS = 120_000  # far less than such a model can read, since every character is paid for
CHARS_A_TOKEN = 3  # code and figures take more tokens than prose
Purpose = Literal["expand", "build", "distil", "review", "judge", "consolidate", "read"]
_THINKING = re.compile(
    r"[<\[](think|thinking|reasoning|scratchpad)[>\]].*?(?:[<\[]/\1[>\]]|\Z)", re.DOTALL | re.IGNORECASE
)
_THINKING_END = re.compile(r"[<\[]/(?:think|thinking|reasoning)[>\]]", re.IGNORECASE)


class Turn(NamedTuple):
    answer: str
    reply: str


class Ask(Struct, frozen=True, kw_only=True):
    stage: Purpose
    prompt: str
    turns: tuple[Turn, ...] = ()  # the conversation since the prompt
    # The rest steers a small model. Other providers may ignore it, so callers must not rely on it.
    max_tokens: int
    temperature: float = 0.0
    prefill: str = ""  # how the answer begins
    grammar: str | None = None  # GBNF, for what follows the prefill

    def messages(self) -> list[dict[str, str]]:
        texts = [redact(self.prompt), *(text for turn in self.turns for text in (turn.answer, redact(turn.reply)))]
        return [{"role": ("user", "assistant")[number % 2], "content": text} for number, text in enumerate(texts)]

    def as_text(self) -> str:
        """For a provider that takes one prompt."""
        told = (
            f"\n\n===== You answered =====\n{turn.answer}\n\n===== Result =====\n{turn.reply}" for turn in self.turns
        )
        return redact(self.prompt + "".join(told))


class Model(Protocol):
    prompt_chars: int  # how much it can be given to read
    steerable: bool  # it obeys a prefill and a grammar, and is small enough to need them

    def prepare(self) -> None:
        """Finds or fetches what it needs, so that a fault shows before a build is paid for."""

    def answer(self, ask: Ask) -> str: ...


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One vector of length 1 for each text."""


class Models(Protocol):
    def get(self, config: ModelConfig, budget: Budget | None) -> Model:
        """With no budget, only a model that costs nothing."""

    def is_downloaded(self, config: ModelConfig) -> bool:
        """True of any model that is not a local one."""

    def embedder(self, *, may_download: bool) -> Embedder:
        """Raises Fault if its model cannot be had."""


def prompt_chars(context_tokens: int | None, default: int = CAPABLE_PROMPT_CHARS) -> int:
    """A quarter of the context is left for the answer."""
    return context_tokens * 3 // 4 * CHARS_A_TOKEN if context_tokens else default


def without_reasoning(text: str) -> str:
    # Some servers swallow the opening tag and leave the closing one.
    return _THINKING_END.split(_THINKING.sub("", text))[-1]


def choose(model: Model, stage: Purpose, prompt: str, options: Sequence[str]) -> str:
    """The first of the options that the answer names; empty if it names none."""
    grammar = "root ::= " + " | ".join(f'"{option}"' for option in options)
    answer = model.answer(Ask(stage=stage, prompt=prompt, max_tokens=8, grammar=grammar))
    said = re.findall(r"[a-z]+", without_reasoning(answer).lower())
    return next((word for word in said if word in options), "")
