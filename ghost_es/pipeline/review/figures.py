"""With no reviewer: measurements and files that are nowhere in the material. What could be derived is let by."""

import re
from collections.abc import Iterator
from itertools import permutations

from ghost_es.core import english
from ghost_es.pipeline.distil.grounds import Finding, Grounds
from ghost_es.pipeline.rerun.evidence import UNITS, measurements
from ghost_es.pipeline.rerun.sources import CODE

_NUMBER = r"\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18}(?:\.\d{1,18})?"
_MEASUREMENT = re.compile(
    rf"(?<![\w.,-])({_NUMBER}) ?(%|percent\b|[x×](?!\w| ?\d)|(?:[nuµm]s|(?<= )s|seconds|minutes|bytes|[kmg]i?b)\b)",
    re.I,
)
_A_HASH = re.compile(r"\b(?:\d{8}-[0-9a-f]{8}|(?=\d*[a-f])[0-9a-f]{12,64})\b")  # whose digits are no figures
_LOOSELY = re.compile(r"(?:about|around|roughly|some|nearly|almost|~) ?$")
_A_BOUND = re.compile(r"(?:under|over|than|within|below|above|most|least) $")
SCALES = [base**power for base in (1000, 1024) for power in range(-3, 4)]
MAX_MEASUREMENTS, MAX_SIZES, LOOSE_SLACK = 120, 8, 0.35


def unfounded(text: str, grounds: Grounds) -> Iterator[Finding]:
    told = [grounds.rejection, grounds.spec, grounds.document, grounds.transcript, grounds.computed, grounds.file_names]
    material = "\n".join(
        [*told, grounds.team_code, grounds.evidence, grounds.second_run, *grounds.code, *grounds.code.values()]
    )
    figures = re.sub(r"(?<=\d)_(?=\d)", "", _A_HASH.sub("", material))
    plain = re.findall(r"\d{1,18}(?:\.\d{1,18})?(?:e[-+]?\d\d?)?", figures)
    given = {float(number.replace(",", "")) for number in {*plain, *re.findall(_NUMBER, figures)}}
    amounts, ratios = _derived(grounds.evidence, sorted(n for n in given if n >= 100 and n % 100 == 0)[-MAX_SIZES:])
    for sentence in english.sentences(text):
        for found in (f for f in _MEASUREMENT.finditer(sentence) if not _A_BOUND.search(sentence[: f.start()].lower())):
            if (unit := found[2].lower()) in UNITS:
                candidates = [value * scale for value in given for scale in SCALES]
                candidates += [amount / (UNITS[unit][1] if has_a_unit else 1) for amount, has_a_unit in amounts]
            elif unit in "x×":
                candidates = [*given, *ratios]
            else:
                candidates = [*given, *(100 * share for ratio in given | ratios for share in (ratio, abs(1 - ratio)))]
            claimed, slack = float(found[1].replace(",", "")), _slack(found)
            if not any(abs(value - claimed) < slack for value in candidates):
                yield Finding(f"{found[0]} is not in the evidence.", sentence)
        for name in re.findall(r"(?<![\w.])[a-z_][\w-]*(?:\.\w+)+", sentence):
            if CODE.search(name) and name not in material and name != "node.js":
                yield Finding(f"{name} is not in the build.", sentence)


def _derived(evidence: str, sizes: list[float]) -> tuple[set[tuple[float, bool]], set[float]]:
    """From any two measurements: amounts, each with whether it is in seconds or bytes; and ratios."""
    found = measurements(evidence)[-MAX_MEASUREMENTS:]
    amounts = {(measurement.amount / size, bool(measurement.unit)) for measurement in found for size in (1, *sizes)}
    ratios = {int(a) / int(b) for a, b in re.findall(r"(\d{1,18})/([1-9]\d{0,17})", evidence)}
    for one, other in permutations(found, 2):
        a, b = abs(one.amount), abs(other.amount)
        if is_alike := bool(one.unit) == bool(other.unit) and (one.kind == other.kind or not one.unit):
            amounts |= {(a + b, bool(one.unit)), (abs(a - b), bool(one.unit))}
        if b and not other.unit:
            amounts |= {(a / b, bool(one.unit)), (a * b, bool(one.unit))}
        if b and (is_alike or one.row == other.row):
            ratios |= {a / b, a / (a + b)}
    return amounts, ratios


def _slack(found: re.Match[str]) -> float:
    """41.7 may be written as 42 or 41, and 1,987 as 2,000."""
    whole, _, decimals = (written := found[1].replace(",", "")).partition(".")
    step = 10.0 ** -len(decimals) if decimals else min(10.0 ** (len(whole) - len(whole.rstrip("0"))), float(whole) / 10)
    is_loose = bool(_LOOSELY.search(found.string[: found.start()].lower()))
    return max(step, 0 if decimals else 1, float(written) * LOOSE_SLACK if is_loose else 0)
