"""Vendors' tokens, by Kingfisher's rules. Its Scanner works offline; its Validator does not, and is never used."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ghost_es.core.secrets.shapes import BLANK, Span

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_LONG_WORD = r"[A-Za-z0-9_+-]{20,}"
_HASH_OR_UUID = r"[0-9a-f-]+"
_UNBROKEN = r"[A-Za-z0-9]{20}"


def may_hold_one(text: str) -> bool:
    """The rules take half a second to load, which prose, hashes and IDs need not wait for."""
    return any(map(_looks_generated, re.findall(_LONG_WORD, text)))


def tokens(text: str) -> Iterator[Span]:
    content = text.encode(errors="surrogatepass")
    secrets = sorted(
        (found.location["start_offset"], found.location["end_offset"])
        for found in _scanner().scan(content)
        # The others are context, such as account names, or guesses from a name, which named.py makes with more care.
        if (found.visible or "secret" in found.rule_id) and "generic" not in found.rule_id and BLANK not in found.secret
    )
    bytes_passed = chars_passed = 0
    for start, end in secrets:
        chars_passed += _chars_in(content[bytes_passed:start])
        bytes_passed = start
        yield chars_passed, chars_passed + _chars_in(content[start:end])


def _chars_in(utf8: bytes) -> int:
    return sum(byte & 0xC0 != 0x80 for byte in utf8)


def _looks_generated(word: str) -> bool:
    if re.fullmatch(_HASH_OR_UUID, word):
        return False
    if not re.search(r"\d", word):
        return bool(re.search(r"[a-z][A-Z]{2}", word) and re.search(_UNBROKEN, word))
    return bool(re.search(_UNBROKEN, word) or re.search(r"[a-z][A-Z]|\d[A-Z]", word))


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner()
