"""Metadata at the top of a file: YAML between rules, or a PEP's mail-style header."""

import json
import re
from email.parser import HeaderParser
from typing import Any

import yaml

MAX_REPAIRS = 10

_FENCED = re.compile(r"(?P<above>(?:.*\n){0,6}?)---[ \t]*\n(?P<yaml>(?:.*\n)*?)(?:---|\.\.\.)[ \t]*$", re.M)
_PEP_HEADER = re.compile(r"\s*(PEP: *\d+.*\n(?:.+\n)*)", re.I)
_KEY_LINE = re.compile(r"^([\w-][\w -]{0,40}):(?:[ \t]+(.*))?$", re.M)
_VALUE = re.compile(r"(\s*(?:- +)?[\w-]+: +|\s*- +)(\S.*)")


def split(text: str) -> tuple[dict[str, Any], str]:
    """The metadata, and the text with blank lines in its place, so that line numbers hold."""
    if header := _PEP_HEADER.match(text):
        fields = HeaderParser().parsestr(header[1]).items()
        return {key.lower(): value for key, value in fields}, _blank(text, *header.span())
    if (block := _FENCED.match(text)) and _is_metadata(block["yaml"], below_title=bool(block["above"].strip())):
        return load(block["yaml"]), _blank(text, block.end("above"), block.end())
    return {}, text


def load(source: str) -> dict[str, Any]:
    """People leave colons and links unquoted. Quote each line that YAML stumbles on, or else read line by line."""
    lines = source.expandtabs(2).split("\n")
    for _ in range(MAX_REPAIRS):
        try:
            loaded = _lower_keys(yaml.load("\n".join(lines), yaml.BaseLoader), depth=3)
            return loaded if isinstance(loaded, dict) else {}
        except yaml.YAMLError as error:
            if not _quote_culprit(lines, error):
                break
    return {key.lower(): value.strip("\"' ") for key, value in _KEY_LINE.findall(source)}


def _quote_culprit(lines: list[str], error: yaml.YAMLError) -> bool:
    marks = [error.problem_mark, error.context_mark] if isinstance(error, yaml.MarkedYAMLError) else []
    for number in (mark.line for mark in marks if mark and mark.line < len(lines)):
        if (found := _VALUE.fullmatch(lines[number])) and not re.fullmatch(r'".*"', found[2]):
            lines[number] = found[1] + json.dumps(found[2], ensure_ascii=False)
            return True
    return False


def _lower_keys(value: Any, depth: int) -> Any:
    if depth and isinstance(value, dict):
        return {key.lower(): _lower_keys(inner, depth - 1) for key, inner in value.items()}
    if depth and isinstance(value, list):
        return [_lower_keys(inner, depth - 1) for inner in value]
    return value


def _is_metadata(block: str, *, below_title: bool) -> bool:
    """Three dashes also underline a heading or rule off a passage."""
    outermost = [line for line in block.split("\n") if line[:1].strip() and not line.startswith("- ")]
    keys = [bool(_KEY_LINE.match(line)) for line in outermost]
    if below_title:
        return bool(_KEY_LINE.match(block)) and all(keys)
    return any(keys) and not re.search(r"^##", block, re.M)


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + "\n" * text.count("\n", start, end) + text[end:]
