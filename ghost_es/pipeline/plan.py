"""Reads an expander's answer. Any Markdown is a plan; labelled lines add an account of the document, and packages."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from ghost_es.events import Account, Part, Restated
from ghost_es.idea import Idea
from ghost_es.pipeline.document import holds_quote
from ghost_es.supplies import packages
from ghost_es.text import as_sentences, one_line

MAX_SENTENCE_CHARS, MAX_TITLE_CHARS = 700, 100
# A label, the rest of its paragraph, and the quotes under it.
_FIELD = re.compile(
    r"^[ #*_-]*(title|problem|design|reason|chosen|packages)[*_]*:[*_]*[ \t]*"
    r"(.*(?:\n(?![ #*_-]*(?:title|problem|design|reason|chosen|packages|claim|unusual|experiment|\w+ if)[*_]*:)"
    r"[ \t]*[^\s>#`].*)*)((?:\n\s*>.*)*)\n?",
    re.IGNORECASE | re.MULTILINE,
)
_NONE = re.compile(r"\W*(?:none|n/a)\b(?: (?:is )?(?:recorded|given|needed))?\W*|", re.IGNORECASE)


class Answer(NamedTuple):
    text: str
    account: Account
    packages: tuple[str, ...]
    misquotes: list[str]
    package_faults: list[str]


def read_answer(answer: str, idea: Idea, document: str, registries: Sequence[str]) -> Answer:
    parts: dict[Part, Restated] = {}
    misquotes, text = [], answer
    fields = {found[1].lower(): found for found in _FIELD.finditer(answer)}
    said = {label: " ".join(found[2].split()) for label, found in fields.items()}
    for part in (part for part in get_args(Part) if part in fields):
        quoted = re.sub(r"^\s*> ?", "", fields[part][3], flags=re.MULTILINE).strip()
        unfound = [
            line for line in quoted.splitlines() if re.search(r"\w{3}", line) and not holds_quote(document, line)
        ]
        if unfound:
            misquotes.append(f'Under {part.title()}, this is not in the document: "{one_line(unfound[0], 200)}"')
        elif re.search(r"\w{3}", quoted) and len(said[part]) <= MAX_SENTENCE_CHARS and not _NONE.fullmatch(said[part]):
            parts[part] = Restated(as_sentences([said[part]]), one_line(" … ".join(quoted.splitlines()), 1000))
        if quoted or _NONE.fullmatch(said[part]):
            text = text.replace(fields[part][0], "")
    account = Account(
        title=said["title"].strip("*_. ")
        if "design" in parts and 0 < len(said.get("title", "")) <= MAX_TITLE_CHARS
        else "",
        parts=parts,
        gives_no_reason=bool(said.get("reason") and _NONE.fullmatch(said["reason"]) and not idea.reasons),
    )
    wanted = _packages(said.get("packages", ""), registries) if registries else ()
    for label in ("title", "packages"):
        text = text.replace(fields[label][0], "") if label in fields and parts else text
    return Answer(text.strip(), account, wanted, misquotes, packages.faults_in(wanted, registries))


def _packages(line: str, registries: Sequence[str]) -> tuple[str, ...]:
    line = re.sub(r"\([^)]*\)|`", "", line).strip()
    names = [] if _NONE.fullmatch(line) else [word.strip(",;").removesuffix(".") or word for word in line.split()]
    assumed = f"{registries[0]}:" if len(set(registries)) == 1 else ""
    return tuple(dict.fromkeys(n if n.startswith(("pypi:", "npm:")) else assumed + n for n in names if n != "-"))
