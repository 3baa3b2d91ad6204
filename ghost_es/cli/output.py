"""Results, on stdout. Whatever is printed is text: never markup, never an escape sequence, never a CI command."""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from ghost_es.core.progress import Reporter
from ghost_es.core.text import printable
from ghost_es.storage.home import Home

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


def as_json(value: object, indent: int | None = None) -> str:
    """In ASCII and with escapes, so that it parses to the same value and neither a terminal nor a runner obeys it."""
    import json  # which a silent tick need not wait for

    return re.sub(_INLINE_COMMAND, r"#\\u0023", json.dumps(msgspec.to_builtins(value), indent=indent))


def print_json(value: object) -> None:
    print(as_json(value, indent=2))


def result(args: argparse.Namespace, value: object, text: str, code: int = 0) -> int:
    """Prints whichever form was asked for, and passes the exit code on."""
    if args.json:
        print_json(value)
    else:
        say(text)
    return code


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """On a terminal, long cells wrap. Anywhere else a row is one line, for grep."""
    cells = [[inert(str(cell)) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        lines = [[" ".join(cell.split()) for cell in row] for row in (headers, *cells)]
        widths = [min(max(map(len, column)), MAX_COLUMN_CHARS) for column in zip(*lines, strict=True)]
        say("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))
        return

    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False)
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
    if getattr(args, "quiet", False):
        return Reporter()
    from ghost_es.cli.terminal import TerminalReporter

    return TerminalReporter()
