"""Reads an expander's answer. Any Markdown is a plan; labelled lines add an account of the document, and packages."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from ghost_es.core import english
from ghost_es.core.english import holds_quote
from ghost_es.core.events import Account, Part, Restated
from ghost_es.core.text import as_sentences, one_line

MAX_SENTENCE_CHARS, MAX_TITLE_CHARS = 700, 100
MAX_WORDS_AROUND_REQUESTS, MAX_PACKAGES = 60, 30
_LABEL = re.compile(
    r"^[ #*_\d.-]{0,12}(title|problem|design|reason|chosen|packages|claim|unusual|experiment|expected"
    r"|usual tricks|\w+ if)[*_]{0,2}(?::[*_]{0,2}|[ \t]*$)",
    re.IGNORECASE | re.MULTILINE,
)
_REQUEST = re.compile(r"^[ *`-]{0,4}(search|read)[*`]{0,2}:[*`]{0,2} *(\S.{0,300})$", re.IGNORECASE | re.MULTILINE)
_QUOTE = re.compile(r"^[ \t]*> ?(.*)", re.MULTILINE)
_NONE = re.compile(r"\W*(?:none|n/a)\b(?: (?:is )?(?:recorded|given|needed))?\W*|", re.IGNORECASE)
_VERSION = r"\d[\w.*+!-]*"
_WELL_FORMED = re.compile(
    r"(?!.*\.(?:whl|zip|tar|t[gbxl]z|gz|bz2|xz|lz|lzma)\b)"  # pip and npm take such a name for a file
    rf"(?:pypi:[a-z\d][\w.-]*(?:\[[\w,-]+\])?(?:(?:[=~!<>]=|[<>]){_VERSION}(?:,(?:[!<>]=|[<>]){_VERSION})*)?"
    rf"|npm:(?:@[a-z\d][\w.-]*/)?[a-z\d][\w.-]*(?:@(?:latest|(?:[~^]|[<>]=?)?{_VERSION}))?)",
    re.IGNORECASE | re.ASCII,
)


class Answer(NamedTuple):
    text: str
    account: Account
    packages: tuple[str, ...]
    misquotes: list[str]


def read_answer(answer: str, document: str, registries: Sequence[str]) -> Answer:
    fields, parts, misquotes, text = _fields(answer), dict[Part, Restated](), [], answer
    for part in (part for part in get_args(Part) if part in fields):
        whole, body = fields[part]
        said, quotes = _said(body), [line.strip() for line in _QUOTE.findall(body) if english.content(line)]
        if unfound := [quote for quote in quotes if not holds_quote(document, quote)]:
            misquotes.append(f'Under {part.title()}, this is not in the document: "{one_line(unfound[0], 200)}"')
        elif quotes and len(said) <= MAX_SENTENCE_CHARS and not _NONE.fullmatch(said):
            parts[part] = Restated(as_sentences([said]), one_line(" … ".join(quotes), 1000))
        if last_quote := [*_QUOTE.finditer(whole)][-1:]:
            text = text.replace(whole[: last_quote[0].end()], "")
    said_of = {label: _said(body) for label, (_, body) in fields.items()}
    title = said_of.get("title", "")
    account = Account(
        title=title.strip("*_. ") if "design" in parts and len(title) <= MAX_TITLE_CHARS else "",
        parts=parts,
        unstated=tuple(part for part in get_args(Part) if said_of.get(part) and _NONE.fullmatch(said_of[part])),
    )
    wanted = _packages(fields["packages"][1], registries) if registries and "packages" in fields else ()
    return Answer(text.strip(), account, wanted, misquotes)


def requests_in(answer: str) -> list[tuple[str, str]]:
    """Each as "Search" or "Read", and what. A plan may have such a line too, among many others."""
    rest = _REQUEST.sub("", answer)
    if _LABEL.search(rest) or re.search(r"(?m)^#", rest) or len(rest.split()) > MAX_WORDS_AROUND_REQUESTS:
        return []
    return [(verb.title(), what.strip("`\"' ")) for verb, what in _REQUEST.findall(answer)]


def _fields(answer: str) -> dict[str, tuple[str, str]]:
    """Each label's text, with the label and without. The first counts: a plan may use the same words again."""
    labels = [*_LABEL.finditer(answer)]
    ends = [*(label.start() for label in labels[1:]), len(answer)]
    pairs = reversed([*zip(labels, ends, strict=False)])
    return {label[1].lower(): (answer[label.start() : end], answer[label.end() : end]) for label, end in pairs}


def _said(body: str) -> str:
    """Its first paragraph, up to any quote."""
    return " ".join(re.split(r"\n[ \t]*(?:\n|>)", body.strip())[0].split())


def _packages(body: str, registries: Sequence[str]) -> tuple[str, ...]:
    """Words of prose are never taken for names: each would be some stranger's package."""
    said = re.sub(r"\([^)]*\)|`+\w*$|`", "", body, flags=re.MULTILINE).strip()
    tokens = [word.strip(",;").removesuffix(".") or word for word in said.split()]
    if named := [token for token in tokens if token.startswith(("pypi:", "npm:"))]:
        return (*dict.fromkeys([*named, *(t for t in tokens if re.match(r"--?\w|\.?/|\S+://", t))]),)
    if not said or re.match(r"\W*(?:none|no|n/a)\b(?![-.]\w)", said, re.IGNORECASE):
        return ()
    assumed = f"{registries[0]}:" if len(set(registries)) == 1 else ""
    return (*dict.fromkeys(assumed + item.removesuffix(".") for item in _said(said).split(", ")),)


def faults_in(wanted: Sequence[str], registries: Sequence[str]) -> list[str]:
    faults = [f"It asks for more than {MAX_PACKAGES} packages."] if len(wanted) > MAX_PACKAGES else []
    return faults + [
        f'"{one_line(package, 80)}" is not written as {" or ".join(f"{name}:NAME" for name in registries)}. '
        "A URL, a path or an option is never installed."
        for package in wanted[:MAX_PACKAGES]
        if not (_WELL_FORMED.fullmatch(package) and package.partition(":")[0] in registries)
    ]
