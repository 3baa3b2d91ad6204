"""Whether a claim points the same way as the measurements. It objects only if every reading that fits disagrees."""

import re
from collections.abc import Iterator

from ghost_es.pipeline.evidence import Reading, readings
from ghost_es.pipeline.validate.clauses import asserted, is_denied
from ghost_es.pipeline.validate.comparisons import Comparisons
from ghost_es.pipeline.validate.counts import against_the_counts
from ghost_es.pipeline.validate.labels import closest, kinds_in, opening_of

FLAT_UNDER, GREW_FROM = 3.0, 1.05
MAX_COMPARED = 60
_FLAT = re.compile(
    r"\b(?:stay|remain|held|was|were)\w* (?:\w+ )?(?:flat|constant|steady|unchanged|the same)\b"
    r"|\b(?:barely|hardly) (?:moved|changed|grew)",
    re.IGNORECASE,
)
_GREW = re.compile(r"\b(?:grew|rose|climb(?:ed|ing)|increased|ballooned|went up|scaled (?:up|\w*ly))\b", re.IGNORECASE)
_FELL = re.compile(r"\b(?:fell|shrank|decreased|declined|went down|dropped)\b", re.IGNORECASE)


class Directions:
    def __init__(self, evidence: str) -> None:
        self._readings = readings(evidence)[-MAX_COMPARED:]
        self._comparisons = Comparisons(self._readings)

    def contradicted_in(self, sentence: str) -> Iterator[str]:
        for clause in asserted(sentence):
            for part in re.split(r" and (?=\S+ \S+)", clause):
                scene = opening_of(sentence)
                if re.search(r"\b(?:it|its|they|their)\b", part, re.IGNORECASE):
                    scene = sentence.partition(part)[0]
                found = (
                    self._comparisons.against(part, sentence)
                    or _against_the_trend(self._readings, part)
                    or against_the_counts(self._readings, part, scene)
                )
                if found:
                    measured = ", ".join(f"{reading.name}={reading.written}" for reading in found)
                    yield f'"{part.strip()}", but the evidence has {measured}'


def _against_the_trend(measured: list[Reading], clause: str) -> list[Reading]:
    found = _FLAT.search(clause) or _GREW.search(clause) or _FELL.search(clause)
    if not found or is_denied(clause) or re.search(r"\b(until|up to|below|between|at first|only|as)\b.*\d", clause):
        return []
    subject = clause[: found.start()]
    kinds = kinds_in(subject)
    if re.search(r"\b(?:gap|lead|advantage|ratio|margin|share|per|each|as)\b", subject, re.IGNORECASE):
        return []  # derived from the readings, and may go either way
    scaled = [r for r in measured if r.setting and r.kind in (kinds or ("time", "rate", "size", "failures"))]
    series: dict[object, list[Reading]] = {}
    for reading in closest(scaled, subject) or (scaled if kinds else []):
        series.setdefault((reading.kind, reading.labels), []).append(reading)
    runs = [sorted(run, key=lambda r: float(r.setting)) for run in series.values() if len(run) > 1]
    values = [[reading.value for reading in run] for run in runs]
    if found.re is _FLAT:
        wrong = (max(run) > FLAT_UNDER * min(run) for run in values)
    elif found.re is _GREW:
        wrong = (max(run) < GREW_FROM * run[0] for run in values)
    else:
        wrong = (min(run) >= run[0] > 0 for run in values)
    return [runs[0][0], runs[0][-1]] if runs and all(wrong) else []
