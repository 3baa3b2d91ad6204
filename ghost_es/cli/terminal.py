"""Progress, on stderr: spinners and bars on a terminal, one plain line for each anywhere else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from ghost_es.cli.output import inert
from ghost_es.core.progress import Advance, Reporter

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, ProgressColumn

BAR_DELAY_S = 0.5  # quicker work needs no bar


class TerminalReporter(Reporter):
    def __init__(self) -> None:
        self._in_step = False

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console

        return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def note(self, text: str) -> None:
        self._console.print(inert(f"    {text}" if self._in_step else text), style="dim" if self._in_step else None)

    @contextmanager
    def step(self, label: str) -> Iterator[None]:
        from rich.progress import SpinnerColumn, TimeElapsedColumn

        self._console.print(inert(f"  {label}"), style="bold")
        self._in_step = True
        try:
            with self._display(SpinnerColumn(), TimeElapsedColumn()) as display:
                display.add_task("", total=None)
                yield
        finally:
            self._in_step = False

    @contextmanager
    def bar(self, label: str, *, in_bytes: bool = False) -> Iterator[Advance]:
        started = time.monotonic()
        display: Progress | None = None
        was_told = False

        def advance(done: int, total: int) -> None:
            nonlocal display, was_told
            if time.monotonic() - started < BAR_DELAY_S:
                return
            if self._console.is_terminal:
                display = display or self._start_bar(label, in_bytes)
                display.update(display.task_ids[0], completed=done, total=total)
            elif not was_told:
                was_told = True
                self.note(label)

        try:
            yield advance
        finally:
            if display:
                display.stop()

    def _start_bar(self, label: str, in_bytes: bool) -> "Progress":
        from rich import progress as p

        amount = p.DownloadColumn() if in_bytes else p.MofNCompleteColumn()
        name = p.TextColumn("{task.description}", markup=False)
        display = self._display(name, p.BarColumn(), amount, p.TimeRemainingColumn())
        display.add_task(inert(label))
        display.start()
        return display

    def _display(self, *columns: "ProgressColumn") -> "Progress":
        from rich.progress import Progress

        # Few redraws: each one takes a core from the local model.
        return Progress(
            *columns,
            console=self._console,
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
