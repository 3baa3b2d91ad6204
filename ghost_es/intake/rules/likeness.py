"""How nearly two phrases name the same thing, in spite of endings and typing errors."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

_FILLER = re.compile(
    "an?|the|of|to|in|on|for|and|or|with|by|as|at|is|are|be|its?|we|will|our|this|that|use|using|used|option|approach"
    "|based|via"
)


@lru_cache(maxsize=4096)
def words(text: str) -> frozenset[str]:
    found = re.findall(r"[^\W_]+[+#]*", text.casefold())[:60]
    telling = (word for word in found if not _FILLER.fullmatch(word))
    return frozenset(re.sub(r"(?<=\w{3})(?:ing|ions?|ed|es|e|s)$", "", word) for word in telling)


def overlap(these: frozenset[str], those: frozenset[str]) -> float:
    """The share of these words that are among those."""
    return sum(word in those or any(_mistyped(word, other) for other in those) for word in these) / max(1, len(these))


def _mistyped(word: str, other: str) -> bool:
    if word[:2] != other[:2] or abs(len(word) - len(other)) > 1 or min(len(word), len(other)) < 4:
        return False
    return word.isalpha() and other.isalpha() and SequenceMatcher(None, word, other).ratio() >= 0.85
