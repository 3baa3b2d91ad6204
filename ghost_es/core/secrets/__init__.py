"""Blanks secrets. Whatever leaves for a model, the sink, a report, a hook or an agent passes `redact`."""

from collections.abc import Callable, Iterable
from typing import Any

from ghost_es.core.secrets import generated, named, shapes, vendors
from ghost_es.core.secrets.shapes import BLANK, Span


def redact(text: str) -> str:
    text = _blanked(text, [*shapes.private_keys(text), *shapes.tokens(text), *shapes.in_protocols(text)])
    text = _blanked(text, named.values(text))
    text = _blanked(text, [*generated.near_credentials(text), *generated.anywhere(text)])
    return _blanked(text, vendors.tokens(text)) if vendors.may_hold_one(text) else text


def redact_source(text: str, *, is_code: bool) -> str:
    """It must still run: a password gives way to a word of its length, and no name in code is touched."""
    text = _blanked(text, [*shapes.private_keys(text), *shapes.tokens(text), *vendors.tokens(text)])
    passwords = (span for span in generated.near_credentials(text) if not is_code or _is_no_name(text, span[0]))
    return _blanked(text, passwords, blank=lambda length: "redacted".ljust(length, "x"))


def redact_json(value: Any) -> Any:
    """Each string by itself: once encoded, its quotes and line ends would be escaped beyond recognition."""
    if isinstance(value, dict):
        return {name: redact_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [redact_json(each) for each in value]
    return redact(value) if isinstance(value, str) else value


def _is_no_name(code: str, at: int) -> bool:
    before = code[max(0, at - 200) : at].rpartition("\n")[2]
    return any(before.count(quote) % 2 for quote in "\"'`") or "# " in before or "// " in before


def _blanked(text: str, spans: Iterable[Span], blank: Callable[[int], str] = lambda _: BLANK) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], blank(end - start)]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
