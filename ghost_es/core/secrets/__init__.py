"""Blanks secrets. Whatever leaves for a model, the sink, a report, a hook or an agent passes `redact`."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from ghost_es.core.secrets import generated, named, shapes
from ghost_es.core.secrets.generated import is_hash_or_id
from ghost_es.core.secrets.shapes import BLANK, Span

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner
_PREFIXED = (
    r"(?<![\w-])(?=[\w-]{20})(?!(?:0x)?[0-9a-fA-F-]+(?![\w-]))"
    r"[\w-]{0,20}?(?=[A-Za-z]{0,9}\d)(?:[a-z\d]{28}|[A-Z\d]{20})"
)


def redact(text: str) -> str:
    text = _blanked(text, [*shapes.private_keys(text), *shapes.tokens(text), *shapes.in_protocols(text)])
    text = _blanked(text, named.values(text))
    text = _blanked(text, [*generated.near_credentials(text), *generated.anywhere(text)])
    return _blanked(text, _vendors_tokens(text)) if _may_hold_a_vendors_token(text) else text


def redact_source(text: str, *, is_code: bool) -> str:
    """It must still run: a password gives way to a word of its length, and no name in code is touched."""
    text = _blanked(text, [*shapes.private_keys(text), *shapes.tokens(text), *_vendors_tokens(text)])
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


def _may_hold_a_vendors_token(text: str) -> bool:
    """The rules are slow to load, and all that generated.py leaves to them is a long run in one case, but no hash."""
    return not all(map(is_hash_or_id, re.finditer(_PREFIXED, text)))


def _vendors_tokens(text: str) -> Iterator[Span]:
    """By Kingfisher's rules. Its Scanner works offline; its Validator does not, and is never used."""
    for found in _scanner().scan(text.encode("ascii", "replace")):  # a byte for each character, so offsets agree
        # The others are context, such as account names, or guesses from a name, which named.py makes with more care.
        is_token = (found.visible or "secret" in found.rule_id) and "generic" not in found.rule_id
        if is_token and BLANK not in found.secret:
            yield found.location["start_offset"], found.location["end_offset"]


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner()
