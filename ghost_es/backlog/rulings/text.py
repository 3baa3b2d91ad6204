"""A ruling as a file. What goes out holds no secret and no path of this machine; what comes in is only data."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from ghost_es.core import events as e
from ghost_es.core.text import one_line, printable, redact
from ghost_es.storage.files import is_plain_file
from ghost_es.storage.home import repository_of

MAX_BYTES, MAX_TEXT_CHARS = 4_000_000, 20_000
NAME = r"[\w-]{1,100}"
_PIN = r"pypi:\w[\w.-]*==\w[\w.+!-]*|npm:(@\w[\w.-]*/)?\w[\w.-]*@\w[\w.+-]*"
_TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"
# These fields go into commands and paths, so they must have their form. Any other is free text.
_FORMS = {
    **dict.fromkeys(("name", "replaces", "key", "id", "run", "heir", "related", "type"), NAME),
    **dict.fromkeys(("lineage", "commit", "sha256", "tree_sha256"), r"[0-9a-f]{0,64}"),
    "at": _TIME,
    "packages": _PIN,
    "path": r"(?!(.*/)?\.\.?(/|$))[^/\0]{1,200}(/[^/\0]{1,200}){0,20}",
    "base64": r"[\w+/=]*",
}
_PARAGRAPHS = ("sketch", "reason", "chosen", "context")
_MODELS = ("appraiser", "reviewer")


class Malformed(Exception):
    """Its text says how, in words that follow the file's name."""


def for_sharing(ruling: e.Ruling, home: Path) -> e.Ruling:
    places = {home: ".", Path.home(): "~"} | {repository_of(home) or home: "."}
    longest_first = sorted((place for place in places if place.name), key=lambda place: -len(str(place)))

    def public(field: str, text: str) -> str:
        for place in longest_first:
            text = re.sub(rf"(?<![\w./-]){re.escape(str(place))}(?![\w-])", places[place], text)
        if field in _MODELS:  # a command is known by its words
            text = re.sub(r"(?<![\w/])/\S*/", "", text)
        return text if field in _FORMS else _plain(field, text)

    return msgspec.convert(_each_text(msgspec.to_builtins(ruling), public), e.Ruling)


def encode(ruling: e.Ruling) -> bytes:
    """Without its name, which is the file's."""
    fields = {field: value for field, value in msgspec.to_builtins(ruling).items() if field != "name"}
    return msgspec.json.format(msgspec.json.encode(fields), indent=2) + b"\n"


def read(path: Path) -> bytes:
    if not is_plain_file(path) or path.stat().st_size > MAX_BYTES:
        raise Malformed("is not a plain file of under 4 MB")
    return path.read_bytes().replace(b"\r\n", b"\n")  # as git may check it out


def decode(name: str, content: bytes) -> e.Ruling:
    if re.search(rb"(?m)^(<{7}|>{7})( |$)", content):
        raise Malformed("has merge conflict markers")
    try:
        fields = msgspec.json.decode(content, type=dict[str, Any]) | {"name": name}
        ruling = msgspec.convert(_each_text(fields, _checked), e.Ruling)
        _check_ranges(ruling)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"is malformed ({one_line(str(error), 200)})") from None
    return ruling


def _checked(field: str, text: str) -> str:
    if field not in _FORMS:
        return _plain(field, text)
    if not re.fullmatch(_FORMS[field], text, re.ASCII):
        raise ValueError(f"its {field} cannot be used")
    return text


def _plain(field: str, text: str) -> str:
    if field == "lines":  # of a bug's script, which was redacted before it was proved
        return text
    text = redact(printable(text)[:MAX_TEXT_CHARS])
    return text if field in _PARAGRAPHS else one_line(text)


def _check_ranges(ruling: e.Ruling) -> None:
    if not 0 < ruling.seq < 2**40:
        raise ValueError("its seq is out of range")
    match decision := ruling.decision:
        case e.RejectionRecorded(rejection=rejection):
            if date.fromisoformat(rejection.date).isoformat() != rejection.date:
                raise ValueError("its date is not YYYY-MM-DD")
            if not 0 <= (rejection.expires_at or 0) < 2**38:
                raise ValueError("its expires_at is out of range")
        case e.SharedBug(bug=bug):
            if bug.inputs.diff or not (bug.files and bug.inputs.commit):
                raise ValueError("its bug needs a file and a commit, and no diff")
            if not {"bug.md", "repro.sh", "output.txt"} <= {file.path for file in decision.folder}:
                raise ValueError("its bug needs bug.md, repro.sh and output.txt")


def _each_text(value: Any, change: Callable[[str, str], str], field: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _each_text(each, change, name) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(each, change, field) for each in value]
    return change(field, value) if isinstance(value, str) else value
