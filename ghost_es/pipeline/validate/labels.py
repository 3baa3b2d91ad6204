"""Which readings a piece of prose is speaking of."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from string import digits

from ghost_es.pipeline.evidence import UNITS, Kind, Reading, words_in

PREFIX = 4  # letters, so that "splitter" speaks of split_failures
_SYNONYMS = {
    "median": r"p50|typical\w*",
    "mean": r"avg|average",
    "max": r"maximum|worst|slowest|longest",
    "min": r"minimum|best",
    "memory": r"mem|rss|ram",
    "lose": r"lost|loss(?:es)?",
    "write": r"wrote|written",
    "build": r"built",
    r"p\1": r"(\d\d)th",
}
_KIND_WORDS: dict[Kind, str] = {
    "rate": r"throughput|rate|per second",
    "time": r"latenc\w+|time|slow\w*|speed\w*|quick\w*|fast\w*|wait\w*",
    "size": r"memory|ram|size|disk|space|bytes|footprint|storage|room",
    "failures": r"errors?|failures?|mistakes?|accura\w+|reliab\w+",
}
_OPENING = re.compile(r"\W*(?:even )?(?:on|in|with|under|at|for|when|while|during|per) .*?(?:, | (?=the ))", re.I)


def _stems(text: str) -> tuple[str, ...]:
    text = text.lower()
    for word, others in _SYNONYMS.items():
        text = re.sub(rf"\b(?:{others})\b", word, text)
    return tuple(re.sub(r"(?<=\w{3})(?:ing|ed|es|ies|ly|s|e|y)$", "", w)[:7] for w in re.findall(r"[^\W_]+", text))


_NO_LABEL = {*_stems("time total count rate pct percent ops n per of in on at to by the a and no with up"), *UNITS}
_NO_LABEL |= set(_stems(" ".join(UNITS)))
# What is measured of a design. "Reads were slower" does not mean slower than writes.
ASPECTS = frozenset(
    _stems(
        "read write encode decode insert delete update append lookup get put query search build load save scan parse "
        "start startup median mean max p95 p99 peak latency memory disk size wait cold warm"
    )
)


@lru_cache(maxsize=1024)
def labels_of(reading: Reading) -> frozenset[str]:
    return frozenset(_stems(" ".join(sorted(reading.labels)))) - _NO_LABEL


@lru_cache(maxsize=1024)
def _said(text: str) -> set[str]:
    stems = _stems(text)
    said = {*stems, *(stem[:length] for stem in stems for length in range(PREFIX, len(stem)))}
    return said | {(one + other)[:7] for one, other in pairwise(stems)}  # "B-tree" for btree


def spoken(labels: Iterable[str], text: str) -> set[str]:
    said = _said(text)
    return {label for label in labels if label in said or (len(label) > PREFIX and label.rstrip(digits) in said)}


def kinds_in(text: str) -> set[Kind]:
    text = re.sub(r"\b(?:every|each|this|that|any|at (?:the )?\w+) (?:size|time)\b", "", text)
    return {kind for kind, said in _KIND_WORDS.items() if re.search(rf"\b(?:{said})\b", text, re.IGNORECASE)}


def opening_of(sentence: str) -> str:
    """A start such as "On sorted input," sets the scene for all that follows."""
    return found[0] if (found := _OPENING.match(sentence)) else ""


def closest(among: list[Reading], text: str) -> list[Reading]:
    """Those whose labels the text uses most; none if it uses none."""
    used = [len(spoken(labels_of(reading), text)) for reading in among]
    return [reading for reading, number in zip(among, used, strict=True) if number and number == max(used)]


def at_the_scale_of(among: list[Reading], text: str) -> list[Reading]:
    """If the text names a setting, such as 8 threads, only the readings that were taken at it."""
    numbers = set(re.findall(r"(?<![\d.])\d+(?!\.?\d)", re.sub(r"(?<=\d)k\b", "000", text.replace(",", ""))))
    return [reading for reading in among if reading.setting in numbers] or among


def are_alike(one: Reading, other: Reading) -> bool:
    """Whether they measure one quantity: of two designs, on two inputs or at two scales."""
    if one.name == other.name:
        return one.row != other.row
    ours, theirs = (words_in(reading.name) for reading in (one, other))
    is_one_count = len(ours) > 1 and len(theirs) > 1 and (ours[-1] == theirs[-1] or ours[0] == theirs[0])
    is_one_count = is_one_count and (ours[-1] == theirs[-1] or one.row == other.row)
    return one.kind == other.kind and (one.kind != "other" or is_one_count)
