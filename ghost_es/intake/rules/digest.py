"""A digest that declares its schema. It says everything outright, so nothing is guessed."""

import re
from typing import Any

import msgspec

from ghost_es.intake.rules import cues, options
from ghost_es.intake.rules.header import Header
from ghost_es.intake.rules.model import Option, Ruling
from ghost_es.intake.source import Unreadable
from ghost_es.intake.text import first_sentence, joined, plain

SCHEMA = "brainstorm-digest/1"

_WHY = {"won": "it was chosen", "lost": "its verdict is kill", "salvage": "its verdict is kill-with-salvage"}


class Approach(msgspec.Struct):
    id: str = ""
    title: str = ""
    verdict: str = ""
    sketch: str = ""
    refutations: list[str | dict[str, str]] | str = []  # YAML makes a mapping of "Too slow: it scans"
    salvage: str = ""
    quote: str = ""  # these three are written by `ghost-es read`
    line: str = ""
    key: str = ""


class Digest(msgspec.Struct):
    approaches: list[Approach]


def is_declared(metadata: dict[str, Any]) -> bool:
    schema = metadata.get("schema")
    return isinstance(schema, str) and schema.lower().startswith("brainstorm-digest")


def rule_on(header: Header, text: str) -> list[Ruling]:
    if header.metadata["schema"].lower() != SCHEMA:
        raise Unreadable(f"it declares a digest schema other than {SCHEMA}")
    try:
        approaches = msgspec.convert(header.metadata, Digest).approaches
    except msgspec.ValidationError as error:
        raise Unreadable(f"its front matter is not a valid {SCHEMA}: {error}") from error
    lines = _lines_of_approaches(text)
    options = [_option(approach, lines[n] if n < len(lines) else 1) for n, approach in enumerate(approaches)]
    chosen = joined([part for o in options if o.verdict == "won" for part in (o.title, *o.description)])
    problem = header.problem_at(())
    return [
        Ruling(
            o,
            o.verdict in ("lost", "salvage"),
            _WHY.get(o.verdict or "", "it has no verdict yet"),
            chosen,
            problem,
            o.verdict == "won",
        )
        for o in options
        if o.title
    ]


def _option(approach: Approach, line: int) -> Option:
    listed = [approach.refutations] if isinstance(approach.refutations, str) else approach.refutations
    refutations = [r if isinstance(r, str) else " ".join(map(": ".join, r.items())) for r in listed]
    sketch = plain(approach.sketch)
    return Option(
        title=plain(approach.title) or options.title_in(first_sentence(sketch)) or approach.id,
        line=int(approach.line) if re.fullmatch(r"[0-9]{1,7}", approach.line) else line,
        id=approach.id,
        verdict=cues.opening_verdict(approach.verdict.replace("_", " "))[0],
        description=[sketch],
        objections=[plain(refutation) for refutation in refutations],
        salvage=[plain(approach.salvage)] if approach.salvage else [],
    )


def _lines_of_approaches(text: str) -> list[int]:
    starts = re.compile(r" *- +(?:id|title|verdict|sketch):", re.I)
    return [number for number, line in enumerate(text.split("\n"), start=1) if starts.match(line)]
