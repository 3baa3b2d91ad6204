"""AsciiDoc's sections, lists, listings and attributes, respelled as Markdown line for line."""

import re
from collections.abc import Callable

_RESPELLINGS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r"^(//.*|\[.*\]|\+|={4,}|\*{4,}|_{4,})$"), ""),
    (re.compile(r"^(={1,6}) "), lambda found: "#" * len(found[1]) + " "),
    (re.compile(r"^(\*{1,5}|\.{1,5}) "), lambda found: "  " * (len(found[1]) - 1) + "- "),
    (re.compile(r"^:([\w-]+): "), r"**\1:** "),
    (re.compile(r"^(\w.{0,80}?)::( |$)"), r"**\1:** "),
    (re.compile(r"\b(?:https?:|link:|xref:)[^\s\[]{1,500}\[([^\]]{1,200})\]"), r"\1"),
    (re.compile(r"<<(?:[^<>,]*,)?([^<>]*)>>"), r"\1"),
]
_DELIMITER = re.compile(r"-{4,}|\.{4,}|/{4,}")


def to_markdown(text: str) -> str:
    lines, opened_by = [], ""
    for line in map(str.rstrip, text.split("\n")):
        if _DELIMITER.fullmatch(line) and opened_by in ("", line):
            opened_by = "" if opened_by else line
            line = "" if line.startswith("/") else "~~~~"
        elif opened_by.startswith("/"):
            line = ""
        elif not opened_by:
            for pattern, replacement in _RESPELLINGS:
                line = pattern.sub(replacement, line)
        lines.append(line)
    return "\n".join(lines)
