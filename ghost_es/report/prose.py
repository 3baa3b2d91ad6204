"""A ghost's text and files, cut and set for the page."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ghost_es.core.english import sentences
from ghost_es.core.marks import body_of, without_marks
from ghost_es.core.text import printable, redact, size
from ghost_es.provenance.marking import TAKEAWAY
from ghost_es.storage.files import is_plain_file
from ghost_es.storage.home import Home

_HEADING = re.compile(r"^#{2,6} +(.*)$", re.MULTILINE)
_ROW = re.compile(r"\| (.*) \| (E\d+|Line) \|")
_CODE = re.compile(r"`([^`]+)`")
_ESCAPE = re.compile(r"\\(?=<)|(?<=!)\\(?=\[)")  # put there to keep a Markdown viewer from acting on the text


class Row(NamedTuple):
    line: str  # of the evidence, as in E13
    words: list[tuple[str, str]]  # each with its value, if it has one


class Section(NamedTuple):
    heading: str  # empty for the lead
    parts: list[str | Row]  # sentences, and the rows of its table


def sections(memory: str) -> list[Section]:
    """Without the title and the takeaway, which the page puts first."""
    body = re.sub(r"\A\s*# .*", "", redact(without_marks(body_of(memory))))
    body = re.sub(rf"\A\s*{TAKEAWAY}.*?\n\s*\n", "", body, flags=re.DOTALL)
    split = ["", *_HEADING.split(body)]
    return [Section(heading.strip(), [*_parts(text)]) for heading, text in zip(split[::2], split[1::2], strict=True)]


def _parts(text: str) -> Iterator[str | Row]:
    """A sentence that the file wrapped is joined again, since a screen has a width of its own."""
    for sentence in sentences(text):
        if not (row := _ROW.fullmatch(sentence)):
            if sentence != "|---|---|":
                yield sentence
        elif row[2] == "Line":
            yield f"{row[1]}:"
        else:
            yield Row(row[2], re.findall(r"(?=\S)([^\s=]*=?)(\S*)", row[1].replace("`", "")))


def spans(sentence: str) -> list[tuple[str, bool]]:
    """Each part, and whether it is code. No other Markdown is honoured."""
    parts = _CODE.split(sentence)
    return [(part, True) if number % 2 else (_ESCAPE.sub("", part), False) for number, part in enumerate(parts)]


class Excerpt(NamedTuple):
    text: str
    file_bytes: int


def excerpt(home: Home, path: Path, limit_bytes: int) -> Excerpt | None:
    """The file, or its two ends. None unless it is a plain file that can be read."""
    # The sink or ghosts/ itself may be a link of the user's. Nothing within ghosts/ may.
    folders = (folder for folder in path.parents if home.ghosts in folder.parents)
    try:
        if not is_plain_file(path) or any(folder.is_symlink() for folder in folders):
            return None
        with open(path, "rb", opener=_unless_swapped) as file:
            file_bytes = os.fstat(file.fileno()).st_size
            if file_bytes <= limit_bytes:
                return Excerpt(_text(file.read(limit_bytes)), file_bytes)
            head = file.read(limit_bytes // 3)
            file.seek(len(head) - limit_bytes, os.SEEK_END)
            tail = file.read(limit_bytes - len(head))
    except OSError:
        return None
    # Half a line could show half a number.
    head, tail = head.rpartition(b"\n")[0] or head, tail.partition(b"\n")[2] or tail
    cut = f"[... {size(file_bytes - len(head) - len(tail))} cut ...]"
    return Excerpt(f"{_text(head)}\n{cut}\n{_text(tail)}", file_bytes)


def _unless_swapped(path: str, flags: int) -> int:
    """A link or a pipe may have taken the file's place since it was looked at."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def _text(data: bytes) -> str:
    return printable(data.decode(errors="replace"))
