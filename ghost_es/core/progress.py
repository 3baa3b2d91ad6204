"""How long work says what it is doing. This one is silent, as a timer wants; the CLI has one that draws."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int, int], None]  # (done, total)


class Reporter:
    def note(self, text: str) -> None:
        pass

    def warn(self, text: str) -> None:
        self.note(f"Warning: {text}")

    @contextmanager
    def step(self, label: str) -> Iterator[None]:
        yield

    @contextmanager
    def bar(self, label: str, *, in_bytes: bool = False) -> Iterator[Advance]:
        yield lambda done, total: None
