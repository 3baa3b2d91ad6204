"""A text, cut into the passages that are scored. One sentence of a long plan is enough to bring an idea back."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ghost_es.core import english

PASSAGE_CHARS = 500
_URL = re.compile(r"https?://\S+")
_TRAILER = re.compile(r"(?im)^[\w-]{1,40}-(?:by|id):.*$|\(#\d+\)")
_BLOCK_END = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:[-*+]\s|\d+[.)]\s|[|#]))")
_MARKER = re.compile(r"^(?:[#*+-]+|\d+[.)])\s+")
_NEGATIVE = re.compile(r"(?i)\b(not|non|reject\w*|avoid\w*|won't|out of scope|ruled out)\b")


class Passage(NamedTuple):
    text: str
    words: set[str]
    paragraph: str  # what a judge reads: the next sentence may be the one that says no


def without_urls(text: str) -> str:
    return " ".join(_URL.sub("", text).split())


def passages_of(proposal: str) -> list[Passage]:
    """Each paragraph or list item, and each of its sentences. They keep the heading of a list of things to avoid."""
    found: dict[str, Passage] = {}
    heading, proposal = "", proposal.encode(errors="replace").decode()  # a passage goes into JSON
    for block in _BLOCK_END.split(re.sub(r"(?m)^(#.*)$", r"\1\n", _TRAILER.sub("", proposal.replace("\r", "")))):
        block = without_urls(block)
        if block.startswith("#") or block.endswith(":"):
            heading = ""
        for sentences in _runs(english.sentences(_MARKER.sub("", block))):
            paragraph = heading + " ".join(sentences)
            for text in (paragraph, *(heading + sentence for sentence in sentences)):
                if text not in found and (words := english.content(text)):
                    found[text] = Passage(text, words, paragraph)
        if block.startswith("#") or block.endswith(":"):
            last = english.sentences(block)[-1].strip("#: ")[-80:]
            heading = f"{last}: " if _NEGATIVE.search(last) else ""
    start = proposal.strip()[:PASSAGE_CHARS]
    return list(found.values()) or [Passage(start, set(), start)]


def _runs(sentences: list[str]) -> Iterator[list[str]]:
    """As many at a time as fit in a passage."""
    run: list[str] = []
    for part in (each[at : at + PASSAGE_CHARS] for each in sentences for at in range(0, len(each), PASSAGE_CHARS)):
        if run and sum(map(len, run)) + len(run) + len(part) > PASSAGE_CHARS:
            yield run
            run = []
        run.append(part)
    if run:
        yield run
