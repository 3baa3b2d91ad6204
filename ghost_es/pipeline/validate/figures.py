"""Whether the numbers in a draft were really measured, and of the things that the draft says."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise, permutations

from ghost_es.pipeline.evidence import Reading, readings
from ghost_es.pipeline.validate.labels import labels_of, spoken

_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_UNIT = (
    r"%|percent|x|×|times|-?fold|[nuµm]?s|(?:nano|micro|milli)?sec(?:ond)?s?|min(?:ute)?s?|[kmg]i?b|(?:kilo|mega)?bytes"
    r"|k|m|thousand|million|points"
)
_CLAIMED = re.compile(rf"(?<![\w.])(?<![A-Za-z]-)(?P<number>{_NUMBER})(?:\s?(?P<unit>{_UNIT}))?(?!\w|\.\d)", re.I)
_BELOW = re.compile(r"(?:under|below|less than|within|nearly|almost|at most) $", re.IGNORECASE)
_ABOVE = re.compile(r"(?:over|above|more than|at least|past) $", re.IGNORECASE)
_PHRASE_END = re.compile(
    r"[;:()]|, | (?:and|where|shrank|cut|reduced|took(?=.* down )|but|while|whereas"
    r"|against|versus|vs\.?|than|from|to|compared|over|of the) "
)
_PERCENT, _TIMES = ("%", "percent", "points"), ("x", "×", "times", "fold", "-fold")
_SCALES = (1, 1e3, 1e-3, 1e6, 1e-6, 1024, 1 / 1024, 1 / 1024**2)
_GOES_UNSAID = {"raw", "origina", "input"}  # as stems: "the dictionary took 465 kB down to 136"
SMALL_COUNT = 10  # "two files, 3 functions" is description, not measurement
MAX_READINGS = 60
BOUND_SLACK = 1.5  # "under 100" may stand for 67, but not for 7


class Figures:
    def __init__(self, *, evidence: str, elsewhere: str, code: str = "", rejection: str = "") -> None:
        self._stated = set(_numbers(f"{evidence}\n{elsewhere}\n{rejection}"))
        self._measured = set(_numbers(evidence))
        self._settings = set(_numbers(code.replace("_", "")))
        self._readings = readings(evidence)[-MAX_READINGS:]
        pairs = [(a.value, b.value) for a, b in combinations(self._readings, 2) if _belong_together(a, b)]
        self._sums = {total for a, b in pairs for total in (a + b, abs(a - b))} | set(self._totals())
        self._ratios = {a / b for pair in (*pairs, *_neighbours(evidence)) for a, b in permutations(pair) if b}
        wholes = [
            reading.value for reading in self._readings if reading.kind == "other" and reading.value > SMALL_COUNT
        ]
        counts = [reading.value for reading in self._readings if reading.kind in ("other", "failures")]
        self._shares = {part / whole for part in counts for whole in wholes if part < whole}
        wholes += [float(whole) for whole in re.findall(r"=\d+/(\d{1,12})\b", evidence)[:10]]
        for reading in self._readings:  # the rest of a count, and the size of each
            if reading.kind == "failures":
                self._sums |= {whole - reading.value for whole in wholes[:3]}
            elif reading.kind in ("size", "time"):
                self._sums |= {reading.value / whole for whole in wholes[:1] if whole}
        bars = [bar for bar in list(_numbers(rejection))[:4] if bar > SMALL_COUNT]
        results = [reading.value for reading in self._readings if reading.kind != "other" and reading.value > 0]
        self._ratios |= {max(value / bar, bar / value) for value in results for bar in bars}

    def claimed_in(self, sentence: str) -> Iterator[re.Match[str]]:
        for found in _CLAIMED.finditer(sentence):
            if found["unit"] or not found["number"].isdigit() or int(found["number"][:9]) > SMALL_COUNT:
                yield found

    def invented_in(self, sentence: str) -> Iterator[str]:
        for found in self.claimed_in(sentence):
            unit, before = (found["unit"] or "").lower(), sentence[: found.start()]
            claimed = float(found["number"].replace(",", ""))
            settings = _scaled(self._settings) if unit and unit not in _PERCENT + _TIMES else self._settings
            low = claimed / BOUND_SLACK if _BELOW.search(before) else claimed
            high = claimed * BOUND_SLACK if _ABOVE.search(before) else claimed
            if unit in _TIMES or claimed not in settings:
                values = self._candidates(unit, is_a_bound=low < high)
                if not any(low <= value <= high or _rounds_to(value, found["number"]) for value in values):
                    yield found[0]

    def misattributed_in(self, sentence: str) -> Iterator[tuple[str, Reading]]:
        """A true number, in a phrase that names a sibling of its reading and not the reading itself."""
        for phrase in _PHRASE_END.split(sentence):
            for found in self.claimed_in(phrase):
                unit = (found["unit"] or "").lower()
                scales = (1, 100) if unit in _PERCENT else _SCALES if unit else (1,)
                meant = [r for r in self._readings if any(_rounds_to(r.value * s, found["number"]) for s in scales)]
                if meant and unit not in _TIMES and all(self._names_a_sibling(phrase, reading) for reading in meant):
                    yield found[0], meant[0]

    def measured_in(self, text: str) -> bool:
        return any(number in self._measured for number in _numbers(text))

    def _names_a_sibling(self, phrase: str, reading: Reading) -> bool:
        own = labels_of(reading)
        is_a_setting = any(other.row == reading.row and other.setting == reading.written for other in self._readings)
        for sibling in self._readings:
            ours, theirs = own - labels_of(sibling), labels_of(sibling) - own
            is_a_twin = sibling.kind == reading.kind and len(ours) == len(theirs) == 1
            is_a_twin &= reading.kind != "other" or "." in reading.written
            is_alike = sibling.value != reading.value and (is_a_twin or sibling.name == reading.name)
            is_named_instead = spoken(theirs, phrase) and not spoken(ours, phrase) and not ours & _GOES_UNSAID
            if is_alike and is_named_instead and not is_a_setting:
                return True
        return False

    def _totals(self) -> Iterator[float]:
        rows = len({reading.row for reading in self._readings}) - 1
        for reading in self._readings:
            yield sum(other.value for other in self._readings if other.name == reading.name)
            if "per" in reading.labels and reading.kind == "other":
                yield reading.value * rows

    def _candidates(self, unit: str, *, is_a_bound: bool) -> Iterable[float]:
        if unit in _PERCENT:
            fractions = [value for value in self._measured | self._sums if value <= 1]
            shares = [share for ratio in self._ratios for share in (ratio, abs(ratio - 1))]
            return [*self._stated, *(100 * share for share in (*fractions, *shares, *self._shares))]
        if unit in _TIMES:
            return self._stated | self._ratios
        plain = self._measured | self._sums
        return self._stated | (_scaled(plain) if unit or is_a_bound else plain)


def _belong_together(one: Reading, other: Reading) -> bool:
    """Sums and ratios only of these: among all pairs, any number at all could be found."""
    is_alike = one.kind == other.kind != "other" and (
        len({one.setting, other.setting} - {""}) < 2 or one.labels == other.labels
    )
    is_a_rival = one.row == other.row and len(one.labels ^ other.labels) == 2
    return is_alike or is_a_rival or one.name == other.name


def _neighbours(evidence: str) -> Iterator[tuple[float, float]]:
    rows = [row for line in evidence.splitlines()[-40:] if (row := list(_numbers(line))[:8])]
    yield from (pair for row in rows for pair in combinations(row, 2))
    yield from (pair for above, below in pairwise(rows) for pair in zip(above, below, strict=False))


def _scaled(values: Iterable[float]) -> set[float]:
    return {value * scale for value in values for scale in _SCALES}


def _numbers(text: str) -> Iterator[float]:
    return (float(n.replace(",", "")) for n in re.findall(rf"(?:(?<![A-Za-z\d])|(?<=_n))(?:{_NUMBER})", text))


def _rounds_to(value: float, written: str) -> bool:
    """41.7 may be written as 42 or 41, and 1,987 as 2,000."""
    written = written.replace(",", "")
    claimed = float(written)
    if "." in written:
        step = 10.0 ** -len(written.partition(".")[2])
    else:
        step = min(10.0 ** min(len(written) - len(written.rstrip("0")), 30), max(claimed * 0.1, 1))
    return abs(value - claimed) <= step / 2 or claimed <= value < claimed + min(step, claimed * 0.05)
