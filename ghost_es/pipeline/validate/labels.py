"""Which readings a piece of prose is speaking of."""

import re
from collections.abc import Iterable

from ghost_es import words
from ghost_es.pipeline.evidence import Reading

_UNITS = words.content("ms us ns sec seconds time bytes kb mb total count rate pct percent ops")
PREFIX = 4  # letters, so that "splitter" speaks of split_failures


def labels_of(reading: Reading) -> frozenset[str]:
    return frozenset(words.content(" ".join(reading.labels).replace("p50", "median")) - _UNITS)


def spoken(labels: Iterable[str], text: str) -> set[str]:
    said = words.content(text.replace("p50", "median"))
    stems = {word[:length] for word in said for length in range(PREFIX, len(word))}
    return {label for label in labels if label in said or label in stems}


def closest(among: list[Reading], text: str) -> list[Reading]:
    """Those whose labels the text uses most; none if it uses none."""
    used = [len(spoken(labels_of(reading), text)) for reading in among]
    return [reading for reading, number in zip(among, used, strict=True) if number and number == max(used)]


def at_the_scale_of(among: list[Reading], text: str) -> list[Reading]:
    """If the text names a setting, such as 8 threads, only the readings that were taken at it."""
    numbers = set(re.findall(r"(?<![\d.])\d+(?!\.?\d)", text.replace(",", "")))
    return [reading for reading in among if reading.setting in numbers] or among
