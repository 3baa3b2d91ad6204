"""Blanks secrets. Whatever leaves for a model, the sink, a report, a hook or an agent passes `redact`."""

from collections.abc import Iterable
from typing import Any

from ghost_es.core.secrets import named, shapes, vendors
from ghost_es.core.secrets.shapes import BLANK, Span


def redact(text: str) -> str:
    text = _blanked(text, [*shapes.private_keys(text), *shapes.tokens(text), *shapes.in_protocols(text)])
    text = _blanked(text, named.values(text))
    return _blanked(text, vendors.tokens(text)) if vendors.may_hold_one(text) else text


def redact_unmistakable(text: str) -> str:
    """For code that must still run, where a password is as likely to be a test's."""
    return _blanked(text, [*shapes.private_keys(text), *shapes.tokens(text), *vendors.tokens(text)])


def redact_json(value: Any) -> Any:
    """Each string by itself: once encoded, its quotes and line ends would be escaped beyond recognition."""
    if isinstance(value, dict):
        return {name: redact_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [redact_json(each) for each in value]
    return redact(value) if isinstance(value, str) else value


def _blanked(text: str, spans: Iterable[Span]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], BLANK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
