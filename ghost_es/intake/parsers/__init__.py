"""Every format gives the same tree. AsciiDoc and plain text are respelled as Markdown, line for line."""

import re
from collections.abc import Callable

from ghost_es.intake.parsers import markdown, rst
from ghost_es.intake.tree import Node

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

_SHORT_LINE = re.compile(r"(\d+(\.\d+)*\.? )?[^\W\d][^:.!]{1,60}(?<![,;])")
_BULLET = re.compile(r"\s*([-*+]|\d+[.)]) ")


def parse(text: str, suffix: str) -> Node:
    match suffix:
        case ".md" | ".markdown" | ".mdx":
            return markdown.parse(text)
        case ".rst":
            return rst.parse(text)
        case ".adoc" | ".asciidoc":
            return markdown.parse(_from_asciidoc(text))
        case _:
            return markdown.parse(_from_plain_text(text))


def _from_asciidoc(text: str) -> str:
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


def _from_plain_text(text: str) -> str:
    lines = text.replace("•", "-").split("\n")
    return "\n".join(map(_respell, ["", *lines], lines, [*lines[1:], ""]))


def _respell(previous: str, line: str, following: str) -> str:
    words = line.strip()
    stands_apart = not previous.strip() and not re.match(r"===|---", following)
    if stands_apart and _SHORT_LINE.fullmatch(words) and len(words.split()) <= 7:
        if words.isupper():
            return f"## {words}"
        if not following.strip() or (_BULLET.match(following) and not _BULLET.match(line)):
            return f"**{words}**"
    return re.sub(r"^\s{4,}", "   ", line)  # indentation is layout here, and never marks code
