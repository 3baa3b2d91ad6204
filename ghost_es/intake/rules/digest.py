"""A digest that declares its schema. It says everything outright, so nothing is guessed."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ghost_es.intake.rules import Fate, Option, cues, options
from ghost_es.intake.rules.header import Header
from ghost_es.intake.source import Unreadable
from ghost_es.intake.text import first_sentence, joined, plain

SCHEMA = "brainstorm-digest/1"

_OPENS_AN_APPROACH = re.compile(r" *- +(?:id|title|verdict|sketch):", re.I)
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

    @property
    def reasons(self) -> list[str]:
        """The refutations, whichever way they were written."""
        listed = [self.refutations] if isinstance(self.refutations, str) else self.refutations
        return [each if isinstance(each, str) else " ".join(map(": ".join, each.items())) for each in listed if each]


class Digest(msgspec.Struct):
    approaches: list[Approach]


def is_declared(metadata: dict[str, Any]) -> bool:
    schema = metadata.get("schema")
    return isinstance(schema, str) and schema.lower().startswith("brainstorm-digest")


def fates_in(header: Header, text: str) -> Iterator[Fate]:
    if header.metadata["schema"].lower() != SCHEMA:
        raise Unreadable(f"it declares a digest schema other than {SCHEMA}")
    try:
        approaches = msgspec.convert(header.metadata, Digest).approaches
    except msgspec.ValidationError as error:
        raise Unreadable(f"its front matter is not a valid {SCHEMA}: {error}") from error
    lines = (number for number, line in enumerate(text.split("\n"), start=1) if _OPENS_AN_APPROACH.match(line))
    listed = [_option(approach, next(lines, 1)) for approach in approaches]
    chosen = joined(part for o in listed if o.verdict == "won" for part in (o.title, *o.description))
    problem = header.problem_at(())
    for option in (option for option in listed if option.title):
        lost, why = option.verdict in ("lost", "salvage"), _WHY.get(option.verdict or "", "it has no verdict yet")
        yield Fate(option, lost, why, chosen, problem, won=option.verdict == "won")


def _option(approach: Approach, line: int) -> Option:
    sketch = plain(approach.sketch)
    return Option(
        title=plain(approach.title) or options.title_in(first_sentence(sketch)) or approach.id,
        line=int(approach.line) if re.fullmatch(r"[0-9]{1,7}", approach.line) else line,
        id=approach.id,
        verdict=cues.opening_verdict(approach.verdict.replace("_", " "))[0],
        description=[sketch],
        objections=[plain(reason) for reason in approach.reasons],
        salvage=[plain(approach.salvage)] if approach.salvage else [],
    )
