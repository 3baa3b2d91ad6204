"""A memory in a terminal: paragraphs that flow, beside a quiet margin that has the mark on every line."""

import re

from rich.console import Console
from rich.text import Text

from ghost_es.core.english import CODE_SPAN
from ghost_es.core.marks import BANNER, MARK, without_marks
from ghost_es.provenance.marking import TABLE_ROW, TAKEAWAY

MIN_WIDTH, MAX_WIDTH = 20, 88
_BEFORE_A_PART = re.compile(r"\n(?= *(?:[-*+] |\d+[.)] |[|#]))")  # a list item, a row of a table, or a heading


def print_for_reading(body: str) -> None:
    console = Console()
    width = max(min(console.width - len(MARK) - 2, MAX_WIDTH), MIN_WIDTH)
    for number, block in enumerate(re.split(r"\n\s*\n", body)):
        if number:
            console.print()
        if BANNER in block:
            console.print(Text(BANNER, style="yellow"))
        for part in _BEFORE_A_PART.split(without_marks(block).strip()):
            lead, words = _set(" ".join(part.split()))
            for row, line in enumerate(words.wrap(console, width - len(lead)) if words else ()):
                line.rstrip()
                console.print(Text.assemble((f"{MARK}  {' ' * len(lead) if row else lead}", "dim"), line))


def _set(part: str) -> tuple[str, Text]:
    """What hangs before the part's first line, and its words."""
    if part == "|---|---|":
        return "", Text()
    if row := TABLE_ROW.fullmatch(part):
        if row[2] == "Line":
            return "", Text(row[1], style="italic")
        measured = Text(row[1].replace("`", ""))
        measured.highlight_regex(r"(?<==)\S+", "bold")
        return f"{row[2]:<5}", measured
    if heading := re.match(r"#+ (.*)", part):
        return "", Text(heading[1], style="bold cyan")
    lead = "- " if part.startswith("- ") else ""
    words = Text(part.removeprefix(lead), style="bold" if part.startswith(TAKEAWAY) else "")
    words.highlight_regex(CODE_SPAN, "cyan")
    return lead, Text().join(words.split("`"))
