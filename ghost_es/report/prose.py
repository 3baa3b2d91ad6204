"""A memory's text as headings and sentences. The page marks each one again, so an edited file cannot lose its marks."""

import re
from typing import NamedTuple

from ghost_es.core.english import sentences
from ghost_es.core.marks import body_of, without_marks
from ghost_es.core.text import redact

_HEADING = re.compile(r"^#{2,6} +(.*)$", re.MULTILINE)
_CODE = re.compile(r"`([^`]+)`")
_ESCAPE = re.compile(r"\\(?=<)|(?<=!)\\(?=\[)")  # put there to keep a Markdown viewer from acting on the text


class Section(NamedTuple):
    heading: str  # empty for the lead
    sentences: list[str]


def sections(memory: str) -> list[Section]:
    """Without the title. A sentence that the file wrapped is joined again, since a screen has a width of its own."""
    body = re.sub(r"\A\s*# .*", "", redact(without_marks(body_of(memory))))
    parts = ["", *_HEADING.split(body)]
    return [Section(heading.strip(), sentences(text)) for heading, text in zip(parts[::2], parts[1::2], strict=True)]


def spans(sentence: str) -> list[tuple[str, bool]]:
    """Each part, and whether it is code. No other Markdown is honoured."""
    parts = _CODE.split(sentence)
    return [(part, True) if number % 2 else (_ESCAPE.sub("", part), False) for number, part in enumerate(parts)]
