"""Words that no person would spell, whatever the syntax around them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ghost_es.core.secrets.shapes import Span

_ABOUT_CREDENTIALS = (
    r"pass|pw|secret|token|key|cred|auth|login|bearer|cookie|connect|jdbc|sql|user|admin|kennwort|contrase|senha"
    r"|:\d{4}:"  # a line of .pgpass
)
_ESCAPE = r"\\(?:x\w\w|u\w{4}|.)"  # matched by itself, so that no word starts inside one
_WORD = _ESCAPE + r"""|[A-Za-z0-9](?a:[\w+!#$%^&*~-]|/(?![a-z]{4,20}\b)){7,}+(?:={1,2}(?![\w"'=]{2}))?"""
_NO_SECRET = (  # hashes, times, quantities, escapes, standards and alphabets
    r"(?<![^\W_])(?:(?:0x)?[0-9a-f]+|[0-9A-F]+|[\dT]+Z|v?\d+[A-Za-z]{1,3}\d?)(?![^\W_])|%[0-9A-F]{2}|%[a-zA-Z]T?\b"
    r"|(?i:(?:sha|base|utf|int|float|aes)(?:16|32|64|128|256|512)|a-z|abcdefghij[a-z]*)|012345678?9?|YYYY[A-Z]*"
)
_HASH_OR_ID = (  # by its label or its prefix; \0 stands where the word starts
    r"(?<![\w+/!#$%^&*~-])-{0,2}(?:(?i:(?:[a-z]{1,11}[_-]){0,3}(?:sha-?\d+|md5|h1|hash|digest|checksum|etag|id))"
    r"""|[a-z]{1,11}(?:[A-Z][a-z]{2,9})?(?:I[dD]|Hash))["']?[ :=]{1,3}["']?\0"""
    r"|\0(?:sha\d+|(?:srv)?toolu|call|msg|req|resp|run|chatcmpl)[_-]"
)
_ODD_JOINT = r"\d[a-z]|\d[A-Z]{3}|[A-Za-z]\d(?=\d*[A-Z](?![a-z]{2}|[A-Z]{2}))|[a-z]\d(?=\d+[A-Za-z])|\w[!#$%^&*~]\w"
# Each letter, and those that commonly follow it in English and in code.
_FOLLOWERS = (
    "a:bcdefgiklmnprstuvwxy b:abcdeijloprsuy c:acdehiklmorstuy d:abcdefgilmnoprstuv e:abcdefgiklmnopqrstuvwxy "
    "f:acdefilorstuy g:aeghilnorsu h:aeiortu i:abcdefgklmnoprstvxz j:aeosu k:aeilnsw l:acdeilnopstuvy m:abdeilmopstu "
    "n:acdefghiklmnopstuvy o:abcdefgiklmnoprstuvwx p:adefhiloprstuwy q:lu r:abcdefgiklmnoprstuvwy "
    "s:acdefghiklmnopqrstuwy t:abcdefhilmnoprstuwy u:abcdefgilmnoprst v:aeio w:adehilnors x:ceipt y:eimnpst z:aei "
)
_COMMON_PAIRS = {row[0] + letter for row in _FOLLOWERS.split() for letter in row[2:]}
_SHORT_WORDS = {"as", "at", "by", "db", "id", "if", "in", "io", "is", "ms", "no", "of", "on", "or", "to", "up", "v"}


def anywhere(text: str) -> Iterator[Span]:
    """Long and random enough to need no context. What is longer still is data, such as an image."""
    for word in re.finditer(_WORD, text):
        is_long_and_mixed = 24 <= len(word[0]) <= 300 and not (word[0].islower() or word[0].isupper())
        if is_long_and_mixed and _looks_generated(word[0], shortest=24) and not is_hash_or_id(word):
            yield word.span()


def near_credentials(text: str) -> Iterator[Span]:
    """In a line about credentials, in the two after it, or in the rest of its table."""
    lines_left = offset = 0
    is_about, words = re.compile(_ABOUT_CREDENTIALS).search, re.compile(_WORD).finditer
    for line in text.split("\n"):
        if is_about(line.lower()):
            lines_left = 3
        if lines_left:
            for word in words(text, offset, offset + len(line)):
                if _looks_generated(word[0], shortest=8) and not is_hash_or_id(word):
                    yield word.span()
            if "|" not in line:
                lines_left -= 1
        offset += len(line) + 1


def is_hash_or_id(word: re.Match[str]) -> bool:
    return bool(re.search(_HASH_OR_ID, f"{word.string[max(0, word.start() - 60) : word.start()]}\0{word[0][:12]}"))


@lru_cache(maxsize=50_000)
def _looks_generated(word: str, shortest: int) -> bool:
    """As a whole, or in one long part, it often goes against the spelling of words."""
    word = re.sub(_NO_SECRET, "", word)
    parts = [part for part in re.findall(r"[A-Za-z0-9]+", word) if len(part) >= max(shortest, 12)]
    if len(word) >= shortest and not re.fullmatch(r"[^A-Z]+|[^a-z]+|[A-Za-z_/-]{,19}", word):
        parts.append(word)
    return any(map(_is_odd, parts))


def _is_odd(word: str) -> bool:
    oddities = len(re.findall(_ODD_JOINT, word))
    for piece in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", word):
        letters = piece.lower()
        if len(piece) <= 2 and letters not in _SHORT_WORDS:
            oddities += 1
        elif len(piece) > 6 or not piece.isupper():  # not an acronym
            oddities += sum(letters[at : at + 2] not in _COMMON_PAIRS for at in range(len(piece) - 1))
    is_mixed = all(re.search(kind, word) for kind in (r"\d", "[a-z]", "[A-Z]"))
    return oddities >= (max(3, len(word) / 5) if is_mixed else max(4, len(word) / 4))
