"""The figures that follow from the evidence by a step of arithmetic, in whatever unit a draft gives them."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise, permutations

from ghost_es.pipeline.evidence import UNITS, Reading
from ghost_es.pipeline.validate.labels import are_alike

NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?(?:e[-+]?\d+)?"
SMALL_COUNT = 10  # "two files, 3 functions" is description, not measurement
_SCALES = (1, 1e3, 1e-3, 1e6, 1e-6, 1024, 1 / 1024, 1 / 1024**2)

Amount = tuple[Reading, float]  # in seconds, bytes or ones, and a reading of the same kind


def amounts(measured: list[Reading], wholes: list[float]) -> Iterator[Amount]:
    """Each reading, sums and differences, the rest of a count, and the cost of each item."""
    yield from _totals(measured)
    for one, other in _pairs(measured):
        difference = abs(one.amount - other.amount)
        yield from ((one, one.amount + other.amount), (one, difference))
        yield from ((one, difference / whole) for whole in wholes[:1] if one.unit)
    for reading in measured:
        for whole in {*wholes[:3], float(reading.setting or 0)} - {0}:
            yield reading, whole - reading.value if _is_a_count(reading) else reading.amount / whole
            if reading.kind in ("rate", "time") and reading.amount:  # either gives the other
                inverse = Reading("", "", 0, "rate", frozenset(), 0, "")
                inverse = inverse._replace(kind="time", unit=1) if reading.kind == "rate" else inverse
                yield from ((inverse, whole / reading.amount), (inverse, 1 / reading.amount))


def ratios(measured: list[Reading], evidence: str, bars: list[float]) -> set[float]:
    """Between readings, between a result and a bar that it was to meet, and between neighbours in a table."""
    pairs = [(one.amount, other.amount) for one, other in _pairs(measured)]
    pairs += [(reading.value, bar) for reading in measured if reading.kind != "other" for bar in bars]
    rows = [row for line in evidence.splitlines()[-40:] if "=" not in line and (row := numbers(line)[:8])]
    pairs += [pair for row in rows for pair in combinations(row, 2)]
    pairs += [pair for above, below in pairwise(rows) for pair in zip(above, below, strict=False)]
    return {a / b for pair in pairs for a, b in permutations(pair) if b}


def shares(measured: list[Reading], wholes: list[float]) -> set[float]:
    counts = {reading.value for reading in measured if _is_a_count(reading)}
    totals = {total for reading, total in _totals(measured) if _is_a_count(reading)} - counts
    pairs = [(part, whole) for part in counts | totals for whole in wholes] + [*permutations(totals, 2)]
    return {part / whole for part, whole in pairs if 0 <= part < whole}


def in_unit(unit: str, reading: Reading, amount: float) -> set[float]:
    if unit == "%":
        is_a_share = not reading.unit and re.search(r"[.%]|pct|percent|rate", reading.name + reading.written)
        return {amount, amount * 100, 100 - amount, abs(100 - amount * 100)} if is_a_share else set()
    if unit not in UNITS:
        plain = amount / (reading.unit or 1)
        return scaled([plain]) if unit else {plain}
    kind, size = UNITS[unit]
    if reading.unit and reading.kind == kind:
        powers = range(-3, 4) if kind == "size" else [0]  # kB and KiB are written for each other
        return {amount / size * 1.024**power for power in powers}
    may_be = not reading.unit and (reading.kind == kind or unit in reading.labels or "." in reading.written)
    return scaled([amount]) if may_be else set()


def scaled(values: Iterable[float]) -> set[float]:
    """For numbers whose own unit is not known."""
    return {value * scale for value in values for scale in _SCALES}


def numbers(text: str) -> list[float]:
    return [float(n.replace(",", "")) for n in re.findall(rf"(?:(?<![A-Za-z\d])|(?<=_n))(?:{NUMBER})", text)]


def _is_a_count(reading: Reading) -> bool:
    return reading.kind in ("other", "failures")


def _totals(measured: list[Reading]) -> Iterator[Amount]:
    rows = len({reading.row for reading in measured}) - 1
    for reading in measured:
        column = [other.amount for other in measured if other.name == reading.name]
        alike = [other.amount for other in measured if other == reading or are_alike(other, reading)]
        yield from ((reading, total) for total in (reading.amount, sum(column), sum(column) / len(column), sum(alike)))
        if "per" in reading.labels and reading.kind == "other":
            yield reading, reading.value * rows


def _pairs(measured: list[Reading]) -> Iterator[tuple[Reading, Reading]]:
    """Only those that belong together: among all pairs, any number at all could be found."""
    for one, other in combinations(measured, 2):
        is_at_one_scale = len({one.setting, other.setting} - {""}) < 2 or one.labels == other.labels
        is_a_rival = one.row == other.row and len(one.labels ^ other.labels) == 2
        if (are_alike(one, other) and is_at_one_scale) or is_a_rival or one.name == other.name:
            yield one, other
