"""Whether the numbers in a draft were really measured."""

import re
from collections.abc import Iterator
from itertools import pairwise, permutations

_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_UNIT = (
    r"%|percent|x|×|times|-?fold|[nuµm]?s|(?:nano|micro|milli)?sec(?:ond)?s?|min(?:ute)?s?|[kmg]i?b|(?:kilo|mega)?bytes"
    r"|k|m|thousand|million"
)
_CLAIMED = re.compile(rf"(?<![\w.])(?<![A-Za-z]-)(?P<number>{_NUMBER})(?:\s?(?P<unit>{_UNIT}))?(?!\w|\.\d)", re.I)
_RATIO_UNITS = ("%", "percent", "x", "×", "times", "fold", "-fold")
_SCALES = (1, 1e3, 1e-3, 1e6, 1e-6, 1024, 1 / 1024, 1 / 1024**2)
SMALL_COUNT = 10  # "two files, 3 functions" is description, not measurement
MAX_PAIRED_LINES = 40


class Figures:
    def __init__(self, *, evidence: str, elsewhere: str, code: str = "") -> None:
        self._settings = set(_numbers(code.replace("_", "")))
        self._stated = set(_numbers(f"{evidence}\n{elsewhere}"))
        self._measured = set(_numbers(evidence))
        # Ratios only of neighbours: among all pairs, any number at all could be found.
        rows = [list(_numbers(line))[:8] for line in evidence.splitlines()[-MAX_PAIRED_LINES:]]
        pairs: list[tuple[float, ...]] = [pair for row in rows for pair in permutations(row, 2)]
        for above, below in pairwise(row for row in rows if row):
            pairs += [pair for column in zip(above, below, strict=False) for pair in permutations(column)]
        singles = [row[0] for row in rows if len(row) == 1]
        pairs += permutations(singles, 2) if len(singles) <= 6 else ()
        self._ratios = {a / b for a, b in pairs if b}

    def claimed_in(self, sentence: str) -> Iterator[re.Match[str]]:
        for found in _CLAIMED.finditer(sentence):
            if found["unit"] or not found["number"].isdigit() or int(found["number"][:9]) > SMALL_COUNT:
                yield found

    def invented_in(self, sentence: str) -> Iterator[str]:
        for found in self.claimed_in(sentence):
            written, unit = found["number"].replace(",", ""), (found["unit"] or "").lower()
            is_a_setting = float(written) in self._settings and unit not in _RATIO_UNITS[2:]
            if not is_a_setting and not any(_rounds_to(value, written) for value in self._candidates(unit)):
                yield found[0]

    def measured_in(self, text: str) -> bool:
        return any(number in self._measured for number in _numbers(text))

    def _candidates(self, unit: str) -> Iterator[float]:
        yield from self._stated
        if unit in _RATIO_UNITS[:2]:
            yield from (100 * share for ratio in self._ratios for share in (ratio, abs(ratio - 1)))
            yield from (100 * value for value in self._measured if value <= 1)
        elif unit in _RATIO_UNITS:
            yield from self._ratios
        elif unit:
            yield from (value * scale for value in self._measured for scale in _SCALES)


def _numbers(text: str) -> Iterator[float]:
    return (float(number.replace(",", "")) for number in re.findall(rf"(?<![A-Za-z\d])(?:{_NUMBER})", text))


def _rounds_to(value: float, written: str) -> bool:
    """41.7 may be written as 42 or 41, and 1,987 as 2,000."""
    claimed = float(written)
    if "." in written:
        step = 10.0 ** -len(written.partition(".")[2])
    else:
        step = min(10.0 ** (len(written) - len(written.rstrip("0"))), max(claimed * 0.1, 1))
    return abs(value - claimed) <= step / 2 or claimed <= value < claimed + min(step, claimed * 0.05)
