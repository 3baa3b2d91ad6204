"""Whether a claim points the same way as the measurements. It objects only if every reading that fits disagrees."""

import re
from collections.abc import Iterator
from itertools import permutations

from ghost_es.pipeline.evidence import Kind, Reading, readings
from ghost_es.pipeline.validate.clauses import asserted, is_denied
from ghost_es.pipeline.validate.labels import at_the_scale_of, closest, labels_of, spoken

MARGIN = 1.02
FLAT_UNDER, GREW_FROM = 3.0, 1.05
MAX_COMPARED = 60
# For each comparative, the kinds of reading that it speaks of, and whether its subject's reading is the lower.
_COMPARATIVES: dict[str, dict[Kind, bool]] = {
    r"faster|quicker|sooner|less time|lower latency|higher throughput": {"time": True, "rate": False},
    r"slower|longer|as long|more time|higher latency|lower throughput": {"time": False, "rate": True},
    r"smaller|more compact|(?:less|fewer) (?:memory|space|disk|bytes)": {"size": True},
    r"larger|bigger|more (?:memory|space|disk|bytes)": {"size": False},
    r"(?:higher|more)(?=.* than)": {"failures": False, "other": False},
    r"(?:lower|fewer)(?=.* than)": {"failures": True, "other": True},
    r"beats?|outperform\w*|outran": {"time": True, "rate": False},
}
_FAILURES = (
    r"los[st]\w*|los(?:e|es|ing)|drop(?:s|ped)?(?! (?:to|from|by|below|off)\b)|miss(?:ed|es|ing)|skip\w*|vanish\w+",
    r"duplicat\w+|twice(?! (?:as|the)\b)",
    r"colli\w+",
    r"stale",
    r"denied|refused|throttled|turned away",
    r"gave up|abandon\w*|exhausted",
    r"timeouts|timed out",
    r"fail(?:ed|s|ures?)|errors?|corrupt\w+|mismatch\w*|broke|deadlock\w*",
)
_ABOUT_LOOKING = re.compile(r"\b(?:count\w*|check\w*|test\w*|detect(?:s|ed)?|catch\w*|lost (?:to|on|by|out))\b", re.I)
_FLAT = re.compile(r"\b(?:stay|remain|held|was|were)\w* (?:\w+ )?(?:flat|constant|steady|unchanged|the same)\b", re.I)
_GREW = re.compile(r"\b(?:grew|rose|climbed|increased|ballooned|went up)\b", re.IGNORECASE)
_FELL = re.compile(r"\b(?:fell|shrank|decreased|declined|went down|dropped)\b", re.IGNORECASE)
_KIND_WORDS: dict[Kind, str] = {"rate": r"throughput", "time": r"latency|time", "size": r"memory|size|disk"}


class Directions:
    def __init__(self, evidence: str) -> None:
        self._readings = readings(evidence)[-MAX_COMPARED:]
        self._labels = {reading: labels_of(reading) for reading in self._readings}

    def contradicted_in(self, sentence: str) -> Iterator[str]:
        for clause in asserted(sentence):
            parts = re.split(r" and ", clause)
            opening = re.match(r"\W*(?:even )?(?:on|in|with|under|at|for) [^,]*,", sentence, re.IGNORECASE)
            found = [self._comparison(clause, sentence), *map(self._trend, parts)]
            found += [self._failures(part, opening[0] if opening else "") for part in parts]
            if against := next(filter(None, found), None):
                measured = ", ".join(f"{reading.name}={reading.written}" for reading in against)
                yield f'"{clause.strip()}", but the evidence has {measured}'

    def _failures(self, clause: str, context: str) -> list[Reading]:
        counts = [reading for reading in self._readings if reading.kind == "failures"]
        for kind in _FAILURES:
            if not (said := re.search(rf"\b(?:{kind})\b", clause, re.IGNORECASE)):
                continue
            named = [reading for reading in counts if re.search(rf"\b(?:{kind})\b", " ".join(reading.labels))]
            about = re.split(r" (?:that|which) ", clause[said.start() :])[0]
            meant = closest(named or counts, f"{context} {clause[: said.start()]} {about}") or named or counts
            meant = at_the_scale_of(meant, clause)
            if not is_denied(clause):
                is_certain = named or said[0].lower().startswith(("fail", "miss", "lost", "corrupt"))
                if is_certain and not _ABOUT_LOOKING.search(clause) and not any(reading.value for reading in meant):
                    return meant[:1]
            elif re.search(rf"\b(?:no|zero|never|without)( \w+){{0,2}} {said[0]}|{said[0]} no(thing)?\b", clause, re.I):
                return meant[:1] if named and all(reading.value for reading in meant) else []
        return []

    def _comparison(self, clause: str, sentence: str) -> list[Reading]:
        for comparative, lower_is in _COMPARATIVES.items():
            if (found := re.search(rf"\b(?:{comparative})\b", clause, re.IGNORECASE)) and not is_denied(clause):
                candidates = at_the_scale_of([r for r in self._readings if r.kind in lower_is], sentence)
                pairs = list(self._rivals(candidates, clause[: found.start()], clause[found.end() :]))
                shared = [len(spoken(self._labels[a] & self._labels[b], sentence)) for a, b in pairs]
                pairs = [pair for pair, n in zip(pairs, shared, strict=True) if n == max(shared)]
                pairs = [pair for pair in pairs if max(shared) or pair[0].kind != "other"]
                is_wrong = all(_exceeds(*(pair if lower_is[pair[0].kind] else pair[::-1])) for pair in pairs)
                return list(pairs[-1]) if pairs and is_wrong else []
        return []

    def _rivals(self, among: list[Reading], before: str, after: str) -> Iterator[tuple[Reading, Reading]]:
        """Pairs whose first is named before the comparative, and whose second is named after it or not at all."""
        every = frozenset[str]().union(*self._labels.values())
        subject, rival = spoken(every, before), spoken(every, after)
        for ours, theirs in permutations(among, 2):
            only_ours, only_theirs = (
                self._labels[ours] - self._labels[theirs],
                self._labels[theirs] - self._labels[ours],
            )
            is_closer = ((r.labels, r.setting) == (theirs.labels, ours.setting) for r in among if r is not theirs)
            is_fair = ours.kind == theirs.kind and (ours.setting == theirs.setting or not any(is_closer))
            is_named = only_ours & subject and not only_theirs & subject and not only_ours & rival
            if is_fair and is_named and (only_theirs & rival or len(only_theirs) == len(only_ours) == 1):
                yield ours, theirs

    def _trend(self, clause: str) -> list[Reading]:
        found = _FLAT.search(clause) or _GREW.search(clause) or _FELL.search(clause)
        if not found or is_denied(clause) or re.search(r"\b(until|up to|below|between|at first|only|as)\b.*\d", clause):
            return []
        subject = clause[: found.start()]
        kinds = [kind for kind, said in _KIND_WORDS.items() if re.search(said, subject, re.IGNORECASE)]
        scaled = [r for r in self._readings if r.setting and r.kind in (kinds or _KIND_WORDS)]
        series: dict[object, list[Reading]] = {}
        for reading in closest(scaled, subject) or (scaled if kinds else []):
            series.setdefault((reading.kind, reading.labels), []).append(reading)
        runs = [sorted(run, key=lambda r: int(r.setting)) for run in series.values() if len(run) > 1]
        values = [[reading.value for reading in run] for run in runs]
        if found.re is _FLAT:
            wrong = (max(run) > FLAT_UNDER * min(run) for run in values)
        elif found.re is _GREW:
            wrong = (max(run) < GREW_FROM * run[0] for run in values)
        else:
            wrong = (min(run) >= run[0] > 0 for run in values)
        return [runs[0][0], runs[0][-1]] if runs and all(wrong) else []


def _exceeds(one: Reading, other: Reading) -> bool:
    return one.value > other.value * MARGIN
