"""Vendors' tokens, by Kingfisher's rules. Its Scanner works offline; its Validator does not, and is never used."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ghost_es.core.secrets.generated import is_hash_or_id
from ghost_es.core.secrets.shapes import BLANK, Span

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_PREFIXED = (
    r"(?<![\w-])(?=[\w-]{20})(?!(?:0x)?[0-9a-fA-F-]+(?![\w-]))"
    r"[\w-]{0,20}?(?=[A-Za-z]{0,9}\d)(?:[a-z\d]{28}|[A-Z\d]{20})"
)


def may_hold_one(text: str) -> bool:
    """The rules are slow to load, and all that generated.py leaves to them is a long run in one case, but no hash."""
    return not all(map(is_hash_or_id, re.finditer(_PREFIXED, text)))


def tokens(text: str) -> Iterator[Span]:
    for found in _scanner().scan(text.encode("ascii", "replace")):  # a byte for each character, so offsets agree
        # The others are context, such as account names, or guesses from a name, which named.py makes with more care.
        is_token = (found.visible or "secret" in found.rule_id) and "generic" not in found.rule_id
        if is_token and BLANK not in found.secret:
            yield found.location["start_offset"], found.location["end_offset"]


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner()
