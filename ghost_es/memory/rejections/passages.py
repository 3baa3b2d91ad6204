"""A text, cut into the passages that are scored. One sentence of a long plan is enough to bring an idea back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ghost_es.core import english
from ghost_es.intake.plans import proposing_lines
from ghost_es.memory.rejections import stance

PASSAGE_CHARS = 500
LONG_FROM_CHARS = 1500
_URL = re.compile(r"https?://\S+")
_TRAILER = re.compile(r"(?im)^[\w-]{1,40}-(?:by|id):.*$|\(#\d+\)")
_BLOCK_END = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:[-*+]\s|\d+[.)]\s|[|#]))")
_MARKER = re.compile(r"^(?:[#*+>-]+|\d+[.)])\s+(?:\[[ xX]\] )?")
_PATH = re.compile(
    r"(?<![\w./@~*-])(?:[\w.@~*-]*/[\w./@*-]*(?:/|\.[a-z]{1,4})|[\w.*-]+\.(?:md|py|tsx?|jsx?|go|rs|java|sh|json|ya?ml))"
    r"(?::[\d-]+)?(?![\w/])"
)


class Passage(NamedTuple):
    text: str
    paragraph: str  # what a judge reads: the next sentence may be the one that says no
    said: str  # what is scored
    words: set[str]
    proposed: set[str]  # its words, but for those that say what is not done


def is_long(proposal: str, document: Path | None) -> bool:
    """A few lines that are added to a long document are read as the rest of it would be."""
    with suppress(OSError):
        if document and document.stat().st_size >= LONG_FROM_CHARS:
            return True
    return len(proposal) >= LONG_FROM_CHARS


def without_urls(text: str) -> str:
    return " ".join(_URL.sub("", text).split())


def passages_of(proposal: str, *, long: bool) -> list[Passage]:
    """Each sentence that can propose anything. In a long text its main clause too, and in a short one its paragraph."""
    found: dict[str, Passage] = {}
    prose = "\n".join(proposing_lines(proposal.encode(errors="replace").decode()))  # a passage goes into JSON
    for block in _BLOCK_END.split(re.sub(r"(?m)^(#+ .*)$", r"\1\n", _TRAILER.sub("", prose))):
        for sentences in _runs(english.sentences(_MARKER.sub("", without_urls(block)))):
            paragraph = " ".join(sentences)
            for text in sentences if long else (paragraph, *sentences):
                whole = _PATH.sub("", text) if long else text
                for said in (whole, stance.main_clause(whole)) if long else (whole,):
                    if said not in found and (words := english.content(said)):
                        found[said] = Passage(text, paragraph, said, words, english.content(stance.what_is_done(said)))
    return list(found.values())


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
