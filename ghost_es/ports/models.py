"""A model answers a prompt. When it cannot, that is a Fault: no idea is to blame."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from ghost_es.core.config import ModelConfig
from ghost_es.money.budget import Budget

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DIMENSIONS = 384  # of an embedding
CAPABLE_PROMPT_CHARS = 120_000  # far less than such a model can read, since every character is paid for
CHARS_A_TOKEN = 3  # code and figures take more tokens than prose
Purpose = Literal["expand", "build", "distil", "review", "bug", "judge", "consolidate", "read", "appraise"]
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
    temperature: float = 0.0  # for a provider that takes one
    facts: Mapping[str, Any] = {}  # what the prompt's template was given

    def messages(self) -> list[dict[str, str]]:
        texts = [self.prompt, *(text for turn in self.turns for text in turn)]
        return [{"role": ("user", "assistant")[number % 2], "content": text} for number, text in enumerate(texts)]

    def as_text(self) -> str:
        """For a provider that takes one prompt."""
        told = (
            f"\n\n===== You answered =====\n{turn.answer}\n\n===== Result =====\n{turn.reply}" for turn in self.turns
        )
        return self.prompt + "".join(told)


class Model(Protocol):
    prompt_chars: int  # how much it can be given to read
    logs_its_calls: bool = False  # with Budget.logged, since its model is asked other things than the prompt

    def prepare(self) -> None:
        """Finds or fetches what it needs, so that a fault shows before a build is paid for."""
        return

    def starts_at_once(self) -> bool:
        """False if it must first fetch or start something, which a hook has no time for."""
        return True

    def answer(self, ask: Ask) -> str: ...


class Render(Protocol):
    def __call__(self, template: str, /, **facts: object) -> str:
        """One of the files in prompts/, filled in."""


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One vector of length 1 for each text."""


class Models(Protocol):
    def get(self, config: ModelConfig, budget: Budget) -> Model:
        """Each of its calls is redacted, and logged under the budget's run."""

    def embedder(self, *, may_download: bool) -> Embedder:
        """Raises Fault if its model cannot be had."""


def prompt_chars(context_tokens: int | None, default: int = CAPABLE_PROMPT_CHARS) -> int:
    """A quarter of the context is left for the answer."""
    return context_tokens * 3 // 4 * CHARS_A_TOKEN if context_tokens else default


def without_reasoning(text: str) -> str:
    # Some servers swallow the opening tag and leave the closing one.
    return _THINKING_END.split(_THINKING.sub("", text))[-1]
