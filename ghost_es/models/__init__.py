"""A model answers a prompt. When it cannot, that is a Fault: no idea is to blame."""

import re
from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

PAID_PROMPT_CHARS = 24_000
Purpose = Literal["expand", "build", "distil", "judge", "consolidate"]
_THINKING = re.compile(r"<(think|thinking|reasoning|scratchpad)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_THINKING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)


class Ask(Struct, frozen=True, kw_only=True):
    stage: Purpose
    prompt: str
    # The rest steers a small model. Other providers may ignore it, so callers must not rely on it.
    max_tokens: int
    temperature: float = 0.0
    prefill: str = ""  # how the answer begins
    grammar: str | None = None  # GBNF, for what follows the prefill


class Model(Protocol):
    prompt_chars: int  # how much it can be given to read
    steerable: bool  # it obeys a prefill and a grammar, and is small enough to need them

    def prepare(self) -> None:
        """Finds or fetches what it needs, so that a fault shows before a build is paid for."""

    def answer(self, ask: Ask) -> str: ...


def without_reasoning(text: str) -> str:
    # Some servers swallow the opening tag and leave the closing one.
    return _THINKING_END.split(_THINKING.sub("", text))[-1]


def choose(model: Model, stage: Purpose, prompt: str, options: Sequence[str]) -> str:
    """The first of the options that the answer names; empty if it names none."""
    grammar = "root ::= " + " | ".join(f'"{option}"' for option in options)
    answer = model.answer(Ask(stage=stage, prompt=prompt, max_tokens=8, grammar=grammar))
    said = re.findall(r"[a-z]+", without_reasoning(answer).lower())
    return next((word for word in said if word in options), "")
