"""Results on stdout, the rest on stderr. What is printed is text: never markup, an escape sequence or a CI command."""

import argparse
import os
import re
import shlex
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ghost_es.core.errors import UsageError
from ghost_es.core.progress import Advance, Reporter
from ghost_es.core.text import printable
from ghost_es.storage.home import Home

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, ProgressColumn

BAR_DELAY_S = 0.5  # quicker work needs no bar
MAX_COLUMN_CHARS = 70  # a longer cell pushes its own row along, and no other
# GitHub obeys a line that starts with :: after any blank or unseen characters. It also obeys ##[ anywhere in a line,
# as Azure does ##vso[ and TeamCity ##teamcity[.
_LINE_COMMAND = r"(?m)^((?:[^\S\n]|[\xad\u200b-\u200f\u2060\ufeff])*):(?=:)"
_INLINE_COMMAND = r"##(?=[A-Za-z]*\[)"


def inert(text: str) -> str:
    """Printable, and with a space in whatever a CI runner would take for a command."""
    text = printable(text)
    if "::" in text:
        text = re.sub(_LINE_COMMAND, r"\1: ", text)
    return re.sub(_INLINE_COMMAND, "## ", text) if "##" in text else text


def say(text: str = "") -> None:
    print(inert(text))


def warn(text: str) -> None:
    print(inert(text), file=sys.stderr)


def ask(question: str, answers: str) -> str:
    while True:
        print(f"{question} [{'/'.join(answers)}] ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise UsageError("No answer was given, so nothing was done.\nThe options are in: ghost-es init --help")
        if (answer := line.strip().lower()[:1]) and answer in answers:
            return answer


def confirm(question: str) -> bool:
    return ask(question, "yn") == "y"


def as_json(value: object, indent: int | None = None) -> str:
    """In ASCII and with escapes, so that it parses to the same value and neither a terminal nor a runner obeys it."""
    import json  # which a silent tick need not wait for

    return re.sub(_INLINE_COMMAND, r"#\\u0023", json.dumps(msgspec.to_builtins(value), indent=indent))


def print_json(value: object) -> None:
    print(as_json(value, indent=2))


class Table(msgspec.Struct):
    headers: Sequence[str]
    rows: Iterable[Sequence[object]]


def result(args: argparse.Namespace, value: object, text: str | Iterable[str | Table], code: int = 0) -> int:
    """Prints whichever form was asked for, and passes the exit code on."""
    if args.json:
        print_json(value)
        return code
    for part in [text] if isinstance(text, str) else text:
        if isinstance(part, Table):
            table(part.headers, part.rows)
        else:
            say(part)
    return code


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """On a terminal, long cells wrap. Anywhere else a row is one line, for grep."""
    cells = [[inert(str(cell)) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        lines = [[" ".join(cell.split()) for cell in row] for row in (headers, *cells)]
        widths = [min(max(map(len, column)), MAX_COLUMN_CHARS) for column in zip(*lines, strict=True)]
        say("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))
        return

    import rich.table
    from rich.console import Console
    from rich.text import Text

    grid = rich.table.Table(box=None, pad_edge=False)
    for header in headers:
        grid.add_column(Text(header), overflow="fold")
    for row in cells:
        grid.add_row(*map(Text, row))
    Console().print(grid)


def invocation(home: Home | None = None) -> str:
    """How this program was called, which from a checkout is not `ghost-es`."""
    program = "ghost-es" if "ghost-es" in Path(sys.argv[0]).name else "python -m ghost_es"
    return os.environ.get("GHOST_LAUNCHER", program) + (f" --home {shlex.quote(str(home.root))}" if home else "")


def reporter(args: argparse.Namespace) -> Reporter:
    return Reporter() if getattr(args, "quiet", False) else TerminalReporter()


class TerminalReporter(Reporter):
    """Spinners and bars on a terminal, and one plain line for each anywhere else."""

    _in_step = False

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
