"""Whether a claim points the same way as the measurements. It objects only if every reading that fits disagrees."""

import re
from collections.abc import Iterator
from itertools import permutations

from ghost_es import words
from ghost_es.pipeline.evidence import Kind, Reading, readings
from ghost_es.pipeline.validate.clauses import asserted, is_denied

MARGIN = 1.05
FLAT_UNDER, GREW_FROM = 3.0, 1.2
# For each comparative, the kinds of reading that it speaks of, and whether its subject's reading is the lower.
_COMPARATIVES: dict[str, dict[Kind, bool]] = {
    r"faster|quicker|less time|lower latency|higher throughput": {"time": True, "rate": False},
    r"slower|longer|more time|higher latency|lower throughput": {"time": False, "rate": True},
    r"smaller|more compact|(?:less|fewer) (?:memory|space|disk|bytes)": {"size": True},
    r"larger|bigger|more (?:memory|space|disk|bytes)": {"size": False},
    r"fewer(?! bytes)": {"failures": True},
    r"beats?|outperform\w*|outran": {"time": True, "rate": False, "size": True, "failures": True, "other": False},
}
_FAILED = re.compile(
    r"\b(fail(?:ed|s|ures?)|lost|los(?:es|ing)|miss(?:ed|es)|corrupt\w+|collided|collisions?|dropped|duplicated"
    r"|errors|mismatch\w+|stale|deadlocked)\b",
    re.IGNORECASE,
)
_FLAT = re.compile(r"\b(?:stay|remain|held|was|were)\w* (?:\w+ )?(?:flat|constant|steady|unchanged|the same)\b", re.I)
_GREW = re.compile(r"\b(?:grew|rose|climbed|increased|degraded|ballooned|(?:got|became) (?:\w+ )?slow\w*)\b", re.I)
_FELL = re.compile(r"\b(?:fell|shrank|decreased|declined)\b", re.IGNORECASE)
_UNITS = words.content("ms us ns sec seconds time bytes kb mb total mean median avg count rate pct percent")


class Directions:
    def __init__(self, evidence: str) -> None:
        self._readings = readings(evidence)
        self._labels = {reading: words.content(" ".join(reading.labels)) - _UNITS for reading in self._readings}

    def contradicted_in(self, sentence: str) -> Iterator[str]:
        for clause in asserted(sentence):
            for check in (self._failures, self._comparison, self._trend):
                if against := check(clause):
                    measured = ", ".join(f"{reading.name}={reading.written}" for reading in against)
                    yield f'"{clause.strip()}", but the evidence has {measured}'

    def _failures(self, clause: str) -> list[Reading]:
        counts = [reading for reading in self._readings if reading.kind == "failures"]
        if not (said := _FAILED.search(clause)):
            return []
        counts = self._closest(counts, clause) or counts
        if not is_denied(clause) and not re.search(r"\b(count\w*|check\w*|test\w*|detect(s|ed)?|catch\w*)\b", clause):
            return [] if any(reading.value for reading in counts) else counts[:1]
        none_at_all = re.search(
            rf"\b(no|zero|never|without)( \w+){{0,2}} {said[0]}|{said[0]} (no|nothing)\b", clause, re.I
        )
        return counts[:1] if none_at_all and all(reading.value for reading in counts) else []

    def _comparison(self, clause: str) -> list[Reading]:
        for comparative, lower_is in _COMPARATIVES.items():
            if (found := re.search(rf"\b(?:{comparative})\b", clause, re.IGNORECASE)) and not is_denied(clause):
                before, after = words.content(clause[: found.start()]), words.content(clause[found.end() :])
                pairs = [pair for pair in self._rivals(before, after) if pair[0].kind in lower_is]
                if pairs and all(_exceeds(*(p if lower_is[p[0].kind] else p[::-1])) for p in pairs):
                    return list(pairs[-1])
        return []

    def _rivals(self, before: set[str], after: set[str]) -> Iterator[tuple[Reading, Reading]]:
        """Pairs whose first is named before the comparative, and whose second is named after it or not at all."""
        for ours, theirs in permutations(self._readings[-60:], 2):
            only_ours, only_theirs = (
                self._labels[ours] - self._labels[theirs],
                self._labels[theirs] - self._labels[ours],
            )
            if ours.kind == theirs.kind and only_ours & before and not only_theirs & before and not only_ours & after:
                same_line = ours.row == theirs.row or not any(
                    reading.row == ours.row and reading.name == theirs.name != ours.name for reading in self._readings
                )
                if same_line and (only_theirs & after or len(only_theirs) == len(only_ours) == 1):
                    yield ours, theirs

    def _trend(self, clause: str) -> list[Reading]:
        found = _FLAT.search(clause) or _GREW.search(clause) or _FELL.search(clause)
        if not found or is_denied(clause):
            return []
        series: dict[object, list[Reading]] = {}
        for reading in self._closest([r for r in self._readings if r.kind != "other"], clause[: found.start()]):
            series.setdefault((reading.name, reading.labels), []).append(reading)
        runs = [run for run in series.values() if len(run) > 1]
        if not runs or re.search(r"\b(until|up to|below|under|between|at first|only)\b", clause):
            return []
        if found.re is _FLAT:
            wrong = (max(r.value for r in run) > FLAT_UNDER * min(r.value for r in run) for run in runs)
        elif found.re is _GREW:
            wrong = (run[0].kind != "rate" and max(r.value for r in run) < GREW_FROM * run[0].value for run in runs)
        else:
            wrong = (min(r.value for r in run) >= run[0].value > 0 for run in runs)
        return [runs[0][0], runs[0][-1]] if all(wrong) else []

    def _closest(self, among: list[Reading], text: str) -> list[Reading]:
        """Those whose labels the text uses most."""
        said = words.content(text)
        most = max((len(self._labels[reading] & said) for reading in among), default=0)
        return [reading for reading in among if most and len(self._labels[reading] & said) == most]


def _exceeds(one: Reading, other: Reading) -> bool:
    return one.value > other.value * MARGIN
