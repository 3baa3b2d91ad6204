"""Whether the numbers in a draft were really measured, and of the things that the draft says."""

import re
from collections.abc import Iterator
from itertools import product

from ghost_es.pipeline.evidence import UNITS, Reading, readings
from ghost_es.pipeline.validate import arithmetic
from ghost_es.pipeline.validate.arithmetic import NUMBER, SMALL_COUNT, in_unit, numbers, scaled
from ghost_es.pipeline.validate.clauses import is_denied
from ghost_es.pipeline.validate.labels import are_alike, at_the_scale_of, labels_of, opening_of, spoken

_SPELLINGS = {
    "%": r"%|percent|percentage points",
    "x": r"x|×|times|-?fold|:1| to 1",
    "ns": r"ns|nanoseconds?",
    "us": r"[uµ]s|microseconds?",
    "ms": r"ms|millisec(?:ond)?s?",
    "s": r"s|sec(?:ond)?s?",
    "minutes": r"min(?:ute)?s?",
    "h": r"h|hours?",
    "bytes": r"bytes",
    "kb": r"ki?b|kilobytes",
    "mb": r"mi?b|megabytes",
    "gb": r"gi?b|gigabytes",
    "k": r"k|m|thousand|million",
    "points": r"points",
}
_UNIT = "|".join(_SPELLINGS.values())
_CLAIMED = re.compile(
    rf"(?<![\w.])(?<![A-Za-z]-)(?<!\d:)(?P<number>{NUMBER})(?:\s?(?P<unit>{_UNIT}))?(?!\w|\.\d|:\d\d)", re.I
)
_BELOW = re.compile(r"(?:under|below|less than|within|nearly|almost|at most) $", re.IGNORECASE)
_ABOVE = re.compile(r"(?:over|above|more than|at least|past) $", re.IGNORECASE)
_ROUGHLY = re.compile(r"(?:about|around|roughly|approximately|some|close to|near|~|≈) ?$", re.IGNORECASE)
_ONE_IN = re.compile(r"\b(?:once|one|1)(?: \w+)? (?:in|per)(?: every)? $", re.IGNORECASE)
_A_BAR = re.compile(r" (?:bar|threshold|limit|line|target|budget|cut-?off|claimed|feared|predicted)\b")
_BITS = re.compile(r"[^.]{0,3}bits?\b")
_COMPARES = re.compile(r" (?:as|more|less|(?!per|over|after|under)\w+er)\b")
_WORDS = dict(enumerate("two three four five six seven eight nine ten eleven twelve".split(), 2))  # noqa: SIM905
_WORDS |= {15: "fifteen", 20: "twenty", 30: "thirty", 40: "forty", 50: "fifty"}
_PHRASE_END = re.compile(
    r"[;:()]|, |(?<=\d[x×]) |(?<=times) | (?:and|where|shrank|cut|reduced|took(?=.* down )|but|while|whereas"
    r"|against|versus|vs\.?|than|from|(?<!came )to|compared|over|of the) "
)
_NOT_ITS_OWN = re.compile(r"\b(?:by|all|the|a|those|saved|saves|saving|extra|another) $")  # "it recovered all 96"
_GOES_UNSAID = {"raw", "origina", "input"}  # as stems: "the dictionary took 465 kB down to 136"
MAX_READINGS = 60
BOUND_SLACK, ROUGH_SLACK = 1.5, 1.06  # "under 100" may stand for 67, and "about 100" for 95


class Figures:
    def __init__(self, *, evidence: str, elsewhere: str, code: str = "", rejection: str = "") -> None:
        self._readings = measured = readings(evidence)[-MAX_READINGS:]
        self._measured = set(numbers(evidence))
        rejection = re.sub(r"\b(?:twice|double[sd]?)\b", "2 times", _in_digits(rejection, ""))
        in_names = (" ".join(re.findall(r"\d+", reading.name)) for reading in measured)  # as in load67_wait
        self._told = set(numbers(" ".join([elsewhere, rejection, *in_names])))
        self._settings = set(numbers(code.replace("_", "")))
        self._unitless = self._measured - {abs(r.value) for r in measured if r.unit or r.kind == "failures"}
        self._unitless.update(*(numbers(line) for line in evidence.splitlines() if "=" not in line))

        counts = [reading.value for reading in measured if reading.kind == "other"]
        counts += map(float, re.findall(r"=\d+/(\d{1,12})\b", evidence)[:10])
        wholes = [count for count in dict.fromkeys(counts or sorted(self._settings)[-3:]) if count > SMALL_COUNT]
        self._amounts = [*arithmetic.amounts(measured, wholes)]
        for size in [n for n in numbers(rejection) if n in self._settings and n > SMALL_COUNT][:2]:
            self._amounts += [(reading, reading.amount / size) for reading in measured if reading.unit]
        self._ratios = arithmetic.ratios(measured, evidence, [n for n in numbers(rejection)[:4] if n > SMALL_COUNT])
        self._shares = arithmetic.shares(measured, wholes)
        self._products = {a * b for a, b in product(counts[:3], {*counts[:3], *self._settings})}  # threads by rounds

    def claimed_in(self, sentence: str) -> Iterator[re.Match[str]]:
        for found in _CLAIMED.finditer(_in_digits(sentence, rf" percent|-?fold| times{_COMPARES.pattern}")):
            if found["unit"] or not found["number"].isdigit() or int(found["number"][:9]) > SMALL_COUNT:
                yield found

    def invented_in(self, sentence: str, *, about_the_code: bool = False) -> Iterator[str]:
        for found in self.claimed_in(sentence):
            unit, before = _unit_of(found), found.string[: found.start()]
            claimed = float(found["number"].replace(",", ""))
            slack = ROUGH_SLACK if _ROUGHLY.search(before) else 1
            low = claimed / (BOUND_SLACK if _BELOW.search(before) else slack)
            high = claimed * (BOUND_SLACK if _ABOVE.search(before) else slack)
            values = self._candidates(unit) | (scaled(self._measured) if not unit and low < high else set())
            is_a_count = unit == "points" or (
                found["unit"] == "times" and not _COMPARES.match(found.string, found.end())
            )
            if is_a_count:  # "it ran 200 times"
                values |= self._candidates("")
            if _ONE_IN.search(before):
                values |= {1 / share for share in self._shares if share}
            is_planned = claimed in self._planned("" if is_a_count else unit)
            if _A_BAR.match(found.string, found.end()):
                is_planned = is_planned or claimed in self._settings
            if not unit and (about_the_code or _BITS.match(found.string, found.end())):
                is_planned = is_planned or claimed in self._implied_settings()
            if not is_planned and not any(
                low <= value <= high or _rounds_to(value, found["number"]) for value in values
            ):
                yield found[0]

    def misattributed_in(self, sentence: str) -> Iterator[tuple[str, Reading]]:
        """A true number, in a phrase that names a sibling of its reading and not the reading itself."""
        if "respectively" in sentence:
            return
        settings = {reading.setting for reading in self._readings}
        results = [found for found in self.claimed_in(sentence) if found["number"].replace(",", "") not in settings]
        scene = opening_of(sentence) if len(results) == 1 else ""
        for phrase in _PHRASE_END.split(sentence):
            for found in self.claimed_in(phrase):
                unit, before = _unit_of(found), found.string[: found.start()]
                is_derived = unit == "x" or _COMPARES.match(found.string, found.end()) or is_denied(before)
                if is_derived or any(cue.search(before) for cue in (_NOT_ITS_OWN, _BELOW, _ABOVE)):
                    continue
                meant = [
                    reading
                    for reading in self._readings
                    if any(_rounds_to(value, found["number"]) for value in in_unit(unit, reading, reading.amount))
                ]
                if meant and all(self._names_a_sibling(f"{scene} {phrase}", reading) for reading in meant):
                    yield found[0], meant[0]

    def measured_in(self, text: str) -> bool:
        return not self._measured.isdisjoint(numbers(text))

    def _names_a_sibling(self, phrase: str, reading: Reading) -> bool:
        series = [other for other in self._readings if other.labels == reading.labels]
        if reading.setting and reading not in at_the_scale_of(series, phrase):
            return True
        for sibling in self._readings:
            ours, theirs = labels_of(reading) - labels_of(sibling), labels_of(sibling) - labels_of(reading)
            is_a_twin = sibling.name == reading.name or (
                ours and len(ours | theirs) <= 3 and are_alike(sibling, reading)
            )
            is_named_instead = spoken(theirs, phrase) and not spoken(ours, phrase) and not ours & _GOES_UNSAID
            if is_a_twin and is_named_instead and sibling.value != reading.value:
                return True
        return False

    def _implied_settings(self) -> set[float]:
        """What the code sets in another unit, such as cents or hex digits, or by one loop inside or after another."""
        settings = sorted(self._settings)[-MAX_READINGS:]
        multiples = {round(a * b, 9) for a, b in product(settings, [*settings, 0.001, 0.01, 4, 8, 1000])}
        return multiples | {a + b for a, b in product(settings, [-1, 1, *settings])}

    def _planned(self, unit: str) -> set[float]:
        """What the code sets, which must be given exactly."""
        if unit in ("", "%", "x"):
            shares = {round(100 * share, 9) for s in self._settings if 0 < s < 2 for share in (s, abs(1 - s))}
            return {"": self._settings | self._products, "%": self._settings | shares, "x": set()}[unit]
        is_a_size = unit in UNITS and UNITS[unit][0] == "size"
        return scaled(self._settings | self._products if unit == "k" or is_a_size else self._settings)

    def _candidates(self, unit: str) -> set[float]:
        if unit == "x":
            return self._told | self._ratios | (self._unitless - self._settings)
        unit = "%" if unit == "points" else unit
        values = self._told | {value for amount in self._amounts for value in in_unit(unit, *amount)}
        if unit == "%":
            percentages = {100 * share for ratio in self._ratios | self._shares for share in (ratio, abs(ratio - 1))}
            return values | percentages | self._unitless
        return values | (scaled(self._unitless) if unit else self._measured)


def _in_digits(text: str, followed_by: str) -> str:
    for number, word in _WORDS.items():
        text = re.sub(rf"(?<!-)\b{word}(?=\b|fold)(?={followed_by})", str(number), text, flags=re.IGNORECASE)
    return text


def _unit_of(found: re.Match[str]) -> str:
    return next((unit for unit, said in _SPELLINGS.items() if re.fullmatch(said, found["unit"] or "", re.I)), "")


def _rounds_to(value: float, written: str) -> bool:
    """41.7 may be written as 42 or 41, and 1,987 as 2,000."""
    written = written.replace(",", "")
    claimed = float(written)
    if "." in written:
        step = 10.0 ** -len(written.partition(".")[2])
    else:
        step = min(10.0 ** min(len(written) - len(written.rstrip("0")), 30), max(claimed * 0.1, 1))
    return abs(value - claimed) <= step * 0.501 or claimed <= value < claimed + min(step, claimed * 0.05)
