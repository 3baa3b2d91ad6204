"""Whether the numbers in a draft were really measured, and of the things that the draft says."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise, permutations

from ghost_es.pipeline.evidence import UNITS, Reading, readings
from ghost_es.pipeline.validate.labels import are_alike, at_the_scale_of, labels_of, opening_of, spoken

_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_UNIT = (
    r"%|percent|x|×|times|-?fold|[nuµm]?s|(?:nano|micro|milli)?sec(?:ond)?s?|min(?:ute)?s?|h(?:ours?)?"
    r"|[kmg]i?b|(?:kilo|mega|giga)?bytes|k|m|thousand|million|points"
)
_CLAIMED = re.compile(rf"(?<![\w.])(?<![A-Za-z]-)(?P<number>{_NUMBER})(?:\s?(?P<unit>{_UNIT}))?(?!\w|\.\d)", re.I)
_BELOW = re.compile(r"(?:under|below|less than|within|nearly|almost|at most) $", re.IGNORECASE)
_ABOVE = re.compile(r"(?:over|above|more than|at least|past) $", re.IGNORECASE)
_COMPARES = re.compile(r" (?:as|more|less|(?!per|over|after|under)\w+er)\b")
_ROUGHLY = re.compile(r"(?:about|around|roughly|approximately|some|close to|~|≈) ?$", re.IGNORECASE)
_WORDS = "two three four five six seven eight nine ten eleven twelve".split()
_IN_WORDS = dict(enumerate(_WORDS, 2)) | {15: "fifteen", 20: "twenty", 30: "thirty", 40: "forty", 50: "fifty"}
_SHORT = {
    "nano": "n",
    "micro": "u",
    "milli": "m",
    "kilo": "k",
    "mega": "m",
    "giga": "g",
    "sec.*": "s",
    "(?<=.)bytes": "b",
}
_SHORT |= {"^min.*": "minutes", "^h.*": "h"}
_PHRASE_END = re.compile(
    r"[;:()]|, |(?<=\d[x×]) |(?<=times) | (?:and|where|shrank|cut|reduced|took(?=.* down )|but|while|whereas"
    r"|against|versus|vs\.?|than|from|(?<!came )to|compared|over|of the) "
)
_PERCENT, _TIMES = ("%", "percent", "points"), ("x", "×", "times", "fold", "-fold")
_SCALES = (1, 1e3, 1e-3, 1e6, 1e-6, 1024, 1 / 1024, 1 / 1024**2)  # tried where a number's own unit is not known
_GOES_UNSAID = {"raw", "origina", "input"}  # as stems: "the dictionary took 465 kB down to 136"
_A_RATE = Reading("", "", 0, "rate", frozenset(), 0, "")
SMALL_COUNT = 10  # "two files, 3 functions" is description, not measurement
MAX_READINGS = 60
BOUND_SLACK = 1.5  # "under 100" may stand for 67, but not for 7
ROUGH_SLACK = 1.06


class Figures:
    def __init__(self, *, evidence: str, elsewhere: str, code: str = "", rejection: str = "") -> None:
        self._readings = readings(evidence)[-MAX_READINGS:]
        self._measured = set(_numbers(evidence))
        self._told = set(_numbers(f"{elsewhere}\n{rejection}"))
        self._settings = set(_numbers(code.replace("_", "")))
        self._unitless = self._measured - {abs(reading.value) for reading in self._readings if reading.unit}
        self._unitless -= {reading.value for reading in self._readings if reading.kind == "failures"}

        counts = [r.value for r in self._readings if r.kind in ("other", "failures")]
        wholes = [r.value for r in self._readings if r.kind == "other" and r.value > SMALL_COUNT]
        wholes += [float(whole) for whole in re.findall(r"=\d+/(\d{1,12})\b", evidence)[:10]]
        wholes = [*dict.fromkeys(wholes or sorted(n for n in self._settings if n > SMALL_COUNT)[-3:])]
        pairs = [(a, b) for a, b in combinations(self._readings, 2) if _belong_together(a, b)]
        self._derived = [*self._totals(), *((a, n) for a, b in pairs for n in _sum_and_difference(a, b))]
        for reading in self._readings:  # the rest of a count, and the cost of each
            for whole in {*wholes[:3], float(reading.setting or 0)} - {0}:
                is_a_count = reading.kind in ("other", "failures")
                self._derived.append((reading, whole - reading.value if is_a_count else reading.amount / whole))
                if reading.kind in ("rate", "time") and reading.amount:  # either gives the other
                    other = reading._replace(kind="time", unit=1) if reading.kind == "rate" else _A_RATE
                    self._derived += [(other, whole / reading.amount), (other, 1 / reading.amount)]

        bars = [bar for bar in list(_numbers(rejection))[:4] if bar > SMALL_COUNT]
        compared = [*((a.amount, b.amount) for a, b in pairs), *_neighbours(evidence)]
        compared += [(r.value, bar) for r in self._readings if r.kind != "other" for bar in bars]
        self._ratios = {a / b for pair in compared for a, b in permutations(pair) if b}
        self._shares = {part / whole for part in counts for whole in wholes if part < whole}
        totals = {total for reading, total in self._totals() if not reading.unit} - set(counts)
        self._shares |= {part / whole for part in totals for whole in (*totals, *wholes) if part < whole}

    def claimed_in(self, sentence: str) -> Iterator[re.Match[str]]:
        for number, word in _IN_WORDS.items():
            multiple = rf"(?<!-)\b{word}(?= percent|-?fold| times{_COMPARES.pattern})"
            sentence = re.sub(multiple, str(number), sentence, flags=re.IGNORECASE)
        for found in _CLAIMED.finditer(sentence):
            if found["unit"] or not found["number"].isdigit() or int(found["number"][:9]) > SMALL_COUNT:
                yield found

    def invented_in(self, sentence: str) -> Iterator[str]:
        for found in self.claimed_in(sentence):
            unit, before = _unit_of(found), found.string[: found.start()]
            claimed = float(found["number"].replace(",", ""))
            settings = _scaled(self._settings) if unit and unit not in _PERCENT + _TIMES else self._settings
            slack = ROUGH_SLACK if _ROUGHLY.search(before) else 1
            low = claimed / (BOUND_SLACK if _BELOW.search(before) else slack)
            high = claimed * (BOUND_SLACK if _ABOVE.search(before) else slack)
            if unit in _TIMES or claimed not in settings:
                values = self._candidates(unit)
                if unit == "times" and not _COMPARES.match(found.string, found.end()):  # "it ran 200 times"
                    values |= self._candidates("") | settings
                elif not unit and low < high:
                    values |= _scaled(self._measured)
                if not any(low <= value <= high or _rounds_to(value, found["number"]) for value in values):
                    yield found[0]

    def misattributed_in(self, sentence: str) -> Iterator[tuple[str, Reading]]:
        """A true number, in a phrase that names a sibling of its reading and not the reading itself."""
        if "respectively" in sentence:
            return
        settings = {reading.setting for reading in self._readings}
        results = [found for found in self.claimed_in(sentence) if found[0].replace(",", "") not in settings]
        scene = opening_of(sentence) if len(results) == 1 else ""
        for phrase in _PHRASE_END.split(sentence):
            for found in self.claimed_in(phrase):
                unit, before = _unit_of(found), found.string[: found.start()]
                meant = [
                    r for r in self._readings if any(_rounds_to(n, found["number"]) for n in _in(unit, r, r.amount))
                ]
                is_derived = unit in _TIMES or before.endswith("by ") or _BELOW.search(before) or _ABOVE.search(before)
                is_derived = is_derived or _COMPARES.match(phrase, found.end())
                if meant and not is_derived and all(self._names_a_sibling(f"{scene} {phrase}", r) for r in meant):
                    yield found[0], meant[0]

    def measured_in(self, text: str) -> bool:
        return any(number in self._measured for number in _numbers(text))

    def _names_a_sibling(self, phrase: str, reading: Reading) -> bool:
        own = labels_of(reading)
        series = [other for other in self._readings if other.labels == reading.labels]
        if reading.setting and reading not in at_the_scale_of(series, phrase):
            return True
        for sibling in self._readings:
            ours, theirs = own - labels_of(sibling), labels_of(sibling) - own
            is_a_twin = sibling.name == reading.name or (
                are_alike(sibling, reading) and len(ours | theirs) <= 3 and ours
            )
            is_named_instead = spoken(theirs, phrase) and not spoken(ours, phrase) and not ours & _GOES_UNSAID
            if is_a_twin and is_named_instead and sibling.value != reading.value:
                return True
        return False

    def _totals(self) -> Iterator[tuple[Reading, float]]:
        rows = len({reading.row for reading in self._readings}) - 1
        for reading in self._readings:
            column = [other.amount for other in self._readings if other.name == reading.name]
            yield reading, reading.amount + sum(other.amount for other in self._readings if are_alike(other, reading))
            yield from ((reading, amount) for amount in (reading.amount, sum(column), sum(column) / len(column)))
            if "per" in reading.labels and reading.kind == "other":
                yield reading, reading.value * rows

    def _candidates(self, unit: str) -> set[float]:
        if unit in _TIMES:
            return self._ratios | self._told | {n for n in self._unitless if n not in self._settings}
        derived = {n for reading, amount in self._derived for n in _in(unit, reading, amount)}
        if unit in _PERCENT:
            shares = {100 * share for ratio in self._ratios | self._shares for share in (ratio, abs(ratio - 1))}
            return self._told | self._unitless | {r.value for r in self._readings if not r.unit} | derived | shares
        return self._told | derived | (_scaled(self._unitless) if unit else self._measured)


def _unit_of(found: re.Match[str]) -> str:
    unit = (found["unit"] or "").lower()
    for long, short in _SHORT.items():
        unit = re.sub(long, short, unit)
    return unit


def _in(unit: str, reading: Reading, amount: float) -> list[float]:
    """What an amount of this reading's kind may come to, in the draft's unit."""
    if unit in _PERCENT:
        is_a_share = not reading.unit and re.search(r"[.%]|pct|percent|rate", reading.name + reading.written)
        return [amount, amount * 100, 100 - amount, 100 - amount * 100] if is_a_share else []
    if unit not in UNITS:
        plain = amount / (reading.unit or 1)
        return [*_scaled([plain])] if unit else [plain]
    kind, size = UNITS[unit]
    if not reading.unit:
        return (
            [*_scaled([amount])]
            if reading.kind in (kind, "other") or (kind == "size" and reading.labels & UNITS.keys())
            else []
        )
    loosely = [1.024**power for power in range(-3, 4)] if kind == "size" and size != reading.unit else [1]  # kB or KiB
    return [amount / size * factor for factor in loosely if reading.kind == kind]


def _belong_together(one: Reading, other: Reading) -> bool:
    """Sums and ratios only of these: among all pairs, any number at all could be found."""
    is_at_one_scale = len({one.setting, other.setting} - {""}) < 2 or one.labels == other.labels
    is_a_rival = one.row == other.row and len(one.labels ^ other.labels) == 2
    return (are_alike(one, other) and is_at_one_scale) or is_a_rival or one.name == other.name


def _sum_and_difference(one: Reading, other: Reading) -> tuple[float, float]:
    return one.amount + other.amount, abs(one.amount - other.amount)


def _neighbours(evidence: str) -> Iterator[tuple[float, float]]:
    """In a table, which gives no readings."""
    rows = [row for line in evidence.splitlines()[-40:] if "=" not in line and (row := list(_numbers(line))[:8])]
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
    return abs(value - claimed) <= step * 0.501 or claimed <= value < claimed + min(step, claimed * 0.05)
