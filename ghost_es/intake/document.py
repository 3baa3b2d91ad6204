"""One document, from its bytes to its ideas."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from ghost_es.core.idea import Idea
from ghost_es.core.text import redact
from ghost_es.intake import parsers
from ghost_es.intake.keys import essence, idea_key, with_its_origin
from ghost_es.intake.parsers import front_matter
from ghost_es.intake.rules import Fate, Option, digest, fates, headings
from ghost_es.intake.rules.header import Header
from ghost_es.intake.rules.likeness import words
from ghost_es.intake.rules.matching import choices
from ghost_es.intake.source import Candidate, Reading, Source, Unreadable, decode
from ghost_es.intake.text import joined, shortened
from ghost_es.intake.tree import TooDeep

MAX_SKETCH_WORDS = 400
MAX_REMARK_WORDS = 6
MAX_REASON_WORDS = 200
MAX_CONTEXT_WORDS = 120
MAX_REASONS = 12

_BANNER = re.compile(r"^[\s#>*]*?SYNTHETIC COUNTERFACTUAL // this build never shipped\W*$", re.I)
_ACCEPTED = re.compile(r"\W*(?:accepted|approved|adopted|final|implemented)\b", re.I)
_RETIRES = re.compile(r"(?:we (?:will )?)?(?:remove|drop|deprecate|retire|stop|avoid|reject)\b", re.I)
_CHOOSING = re.compile(r"\b(?:adopt|cho[os]+en?|switch|move|migrate|decided|have)\b", re.I)
_KEY = re.compile("[0-9a-f]{16}")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")  # a YAML escape can spell any of them


def read(source: Source) -> Reading:
    try:
        return _read(source)
    except Unreadable as error:
        return Reading(failure=str(error))
    except RecursionError:
        return Reading(failure=str(TooDeep()))


def read_digest(source: Source) -> Reading:
    """One that stands in for a document. An idea that the rules had found keeps the key that they gave it."""
    reading = read(source)
    if reading.failure:
        return reading
    metadata = front_matter.split(decode(source.content))[0]
    if not digest.is_declared(metadata):
        return Reading(failure=f"it has no front matter with schema: {digest.SCHEMA}")
    kept = {each.get("id"): each.get("key", "") for each in metadata["approaches"]}
    ideas = (replace(i, key=key) if _KEY.fullmatch(key := kept.get(i.approach, "")) else i for i in reading.ideas)
    return replace(reading, ideas=tuple(ideas))


def _read(source: Source) -> Reading:
    text = decode(source.content)
    metadata, body = front_matter.split(text)
    if _BANNER.match(body.lstrip().partition("\n")[0]):
        return Reading(candidates=(Candidate(1, "The whole file", False, "it is a synthetic memory"),))
    sidecar = front_matter.load(decode(source.sidecar))
    header = Header(parsers.parse(body, source.suffix), sidecar | metadata, source.name)
    found = [*digest.fates_in(header, text)] if digest.is_declared(header.metadata) else fates.fates_in(header)
    ideas = [with_its_origin(idea, metadata) for idea in _ideas(found, source.name, header.date)]
    candidates = (Candidate(f.option.line, _safe(f.option.title), f.lost, _safe(f.why), f.won) for f in found)
    title_words = {idea.title: words(idea.title) for idea in ideas}
    return Reading(tuple(ideas), tuple(candidates), date=header.date, choices=_choices(header), title_words=title_words)


def _choices(header: Header) -> tuple[frozenset[str], ...]:
    if not _ACCEPTED.match(header.fields.get("status", "")) or header.is_superseded or header.is_rejected:
        return ()
    said = [] if _RETIRES.match(header.title) else choices([header.title])
    said += [clause for clause in choices([header.first(headings.DECISION)])[:1] if not _RETIRES.match(clause)]
    return tuple(filter(None, (words(_CHOOSING.sub("", clause)) for clause in said)))


def _ideas(found: list[Fate], name: str, date: str) -> Iterator[Idea]:
    repeats = Counter[str]()
    for fate in (fate for fate in found if fate.lost):
        option = fate.option
        approach, sketch = _clean(option.id or option.title), _clean(_sketch(option))
        reasons = [*dict.fromkeys(filter(None, option.objections))][:MAX_REASONS] + option.salvage
        # Secrets are blanked only after the key is made, which must not change when the rules for them do.
        plain_key = idea_key(name, approach, sketch)
        yield Idea(
            key=idea_key(name, approach, sketch, repeats[plain_key]),
            source="",
            line=option.line,
            approach=redact(approach),
            title=_safe(option.title),
            sketch=redact(sketch),
            reasons=tuple(_safe(shortened(reason, MAX_REASON_WORDS)) for reason in reasons),
            chosen=_safe(shortened(fate.chosen, MAX_CONTEXT_WORDS)),
            problem=_safe(shortened(fate.problem, MAX_CONTEXT_WORDS)),
            verdict="kill-with-salvage" if option.verdict == "salvage" else "kill",
            date=date,
        )
        repeats[plain_key] += 1


def _sketch(option: Option) -> str:
    """A remark of a few words, such as "Cheapest to run.", means nothing without the title."""
    description = shortened(joined(option.description), MAX_SKETCH_WORDS)
    if len(description.split()) > MAX_REMARK_WORDS or essence(option.title) in essence(description):
        return description
    return joined([option.title, description])


def _safe(text: str) -> str:
    return redact(_clean(text))


def _clean(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", text).split())
