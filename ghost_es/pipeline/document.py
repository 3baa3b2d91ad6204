"""The document that an idea came from: the ghost's copy of it, the parts that fit a prompt, and quotes from it."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from ghost_es.core.errors import Fault
from ghost_es.core.events import File, Plan
from ghost_es.core.idea import Idea
from ghost_es.core.text import printable, redact
from ghost_es.intake.source import Source, Unreadable, as_text, decode
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import Home

GAP = "\n\n[... part of the document is left out here ...]\n\n"
_DECISION = re.compile(r"^[\W\d]{0,12}(?:decision(?! drivers)|resolution|outcome|chosen)\b.{0,40}$", re.I | re.M)


def original(home: Home, idea: Idea) -> Source:
    """Without its secrets. One that has none is kept byte for byte."""
    source = _as_written(home, idea)
    text = printable(decode(source.content))
    return source if (safe := redact(text)) == text else replace(source, content=safe.encode())


def _as_written(home: Home, idea: Idea) -> Source:
    if not idea.source:
        parts = {
            "Problem": idea.problem,
            "Design": idea.sketch,
            "Rejected because": " ".join(idea.reasons),
            "Chosen instead": idea.chosen,
        }
        record = f"# {idea.title}\n" + "".join(f"\n{name}: {text}\n" for name, text in parts.items() if text)
        return Source(idea.key, ".md", record.encode(errors="replace"), b"")
    try:
        source = Source.load(home.path(idea.source))
        decode(source.content)
    except Unreadable as why:
        raise Fault(f"{idea.source} has gone or changed since it was scanned: {why}.\nRun this again.") from None
    return source


def is_copy_of(source: Source, file: File | None) -> bool:
    return file is not None and hashlib.sha256(source.content).hexdigest() == file.sha256


def kept_text(home: Home, idea: Idea, copy: File | None) -> str:
    """A copy that is gone or changed is made again from the original. Empty if that has changed too."""
    if copy and not home.is_as_logged(copy):
        with suppress(Fault):
            if is_copy_of(source := original(home, idea), copy):
                write_atomically(home.path(copy.path), source.content)
    return as_text(home.path(copy.path).read_bytes()) if copy and home.is_as_logged(copy) else ""


def excerpt(text: str, idea: Idea, limit: int, plan: Plan | None = None) -> str:
    """All of it if it fits. Otherwise its start, and what surrounds the idea, the decision and the plan's quotes."""
    if len(text) <= limit:
        return text
    at_its_line = sum(map(len, text.splitlines(keepends=True)[: idea.line - 1]))  # stale, if lines have been added
    quotes = [part.quote for part in plan.account.parts.values()] if plan else []
    decisions = [found.start() for found in _DECISION.finditer(text)]
    cues = (idea.title, *idea.reasons[:2], idea.chosen, *quotes)
    places = [_nearest(_places_of(cue, text), at_its_line) for cue in cues] + [_nearest(decisions, at_its_line)]
    anchors = sorted({0, min(at_its_line, len(text)), *(place for place in places if place is not None)})
    reach = limit
    while sum(end - start + len(GAP) for start, end in _around(anchors, reach, text)) > limit and reach > 1:
        reach = reach * 9 // 10
    spans = _around(anchors, reach, text)
    return GAP.join(text[start:end] for start, end in spans) + (GAP if spans[-1][1] < len(text) else "")


def _places_of(cue: str, text: str) -> list[int]:
    words = re.findall(r"\w+", cue)[:5]
    return [found.start() for found in re.finditer(r"\W{1,20}".join(words), text, re.IGNORECASE)] if words else []


def _nearest(places: Iterable[int], to: int) -> int | None:
    return min(places, key=lambda place: abs(place - to), default=None)


def _around(anchors: list[int], reach: int, text: str) -> list[tuple[int, int]]:
    """Mostly what follows each anchor, in whole lines where lines are short enough. Spans that touch are joined."""
    spans: list[tuple[int, int]] = []
    for anchor in anchors:
        start, end = max(anchor - reach // 4, 0), min(anchor + reach, len(text))
        start = start and max(start, text.find("\n", start, anchor) + 1)
        end = line_end if end < len(text) and (line_end := text.rfind("\n", anchor + reach // 2, end)) > 0 else end
        if spans and start <= spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans
