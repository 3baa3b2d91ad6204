"""What an experiment printed, read as measurements, remarks and a verdict."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ghost_es.core.text import one_line

Kind = Literal["time", "rate", "size", "failures", "other"]

MAX_MEASUREMENTS = 400
_VERDICT = re.compile(r"^[ \t]*verdict[ \t]*=[ \t]*(.*?)[ \t]*$", re.IGNORECASE | re.MULTILINE)
_PAIR = re.compile(r"(?:^|[\s,;])(?!verdict=)([^\W\d][\w.%/\[\]-]{0,99})=([^\s=][^\s,;]*)", re.IGNORECASE)
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)([a-zµ%]{0,5}(?:/s)?)(?:/\d+)?", re.IGNORECASE)
_KINDS: dict[Kind, str] = {
    "other": r"ratio|speedup|slowdown|factor",
    "rate": r"per (s|sec|second)|[qrt]ps|throughput|ops s",
    "failures": r"(?!.* [nuµm]?s$)(?:fail\w*|errors?|lost|loss(es)?|miss(es|ed|ing)?|collisions?"
    r"|stale|duplicate[sd]?|mismatch\w*|corrupt\w*|wrong|dropped|skipped|timeouts|denied|refused|gave up|abandoned"
    r"|violations?|misread|torn|deadlocks?|false|incorrect|overdue)",
    "time": r"[nuµm]s|s|secs?|seconds|millis|hours|minutes|h$|time|latency|elapsed|duration",
    "size": r"bytes|[kmg]i?b|size|mem|memory|rss",
}
_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "secs": 1, "seconds": 1, "minutes": 60}
_BYTES = {"bytes": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 2**10, "mib": 2**20, "gib": 2**30}
UNITS: dict[str, tuple[Kind, float]] = {
    unit: ("time", n) for unit, n in (_SECONDS | {"h": 3600, "hours": 3600}).items()
}
UNITS |= {unit: ("size", n) for unit, n in _BYTES.items()}


class Measurement(NamedTuple):
    name: str
    written: str
    value: float
    kind: Kind
    labels: frozenset[str]  # the words of its name, and of the text values on its line
    row: int
    setting: str  # the scale that it was taken at, as in threads=8 or sort_ms_n100; empty if none is given
    unit: float = 0  # in seconds or bytes; 0 if none is given

    @property
    def amount(self) -> float:
        return self.value * (self.unit or 1)


def verdict_in(evidence: str) -> str:
    return "".join(_VERDICT.findall(evidence)[-1:]).lower()


def measured_lines(evidence: str) -> list[str]:
    lines = (line.strip() for line in evidence.splitlines())
    return [line for line in lines if _PAIR.search(line) and not line.startswith(("#", "+"))]


def remarks(kind: Literal["because", "finding", "merit", "assumes", "simulates", "scope"], evidence: str) -> list[str]:
    """An experiment may put its results into words, on lines such as `# finding: ...`."""
    return [one_line(remark, 2000) for remark in re.findall(rf"^# {kind}: *(\S.*)$", evidence, re.MULTILINE)]


def measurements(evidence: str) -> list[Measurement]:
    lines = measured_lines(evidence)[-MAX_MEASUREMENTS:]
    counted = Counter(name for line in lines for name, _ in _PAIR.findall(line))
    repeated = {name for name, times in counted.items() if times > 1}
    return [measurement for row, line in enumerate(lines) for measurement in _measurements_on(line, row, repeated)][
        -MAX_MEASUREMENTS:
    ]


def _measurements_on(line: str, row: int, repeated: set[str]) -> Iterator[Measurement]:
    pairs = _PAIR.findall(line)
    context = " ".join([line[: line.index(pairs[0][0] + "=")], *(v for _, v in pairs if not _NUMBER.fullmatch(v))])
    setting = ""
    for name, written in pairs:
        if number := _NUMBER.fullmatch(written):
            own, in_name = " ".join(words_in(f"{name} {number[2].replace('/', ' per ')}")), ""
            if scale := re.search(r"\bn?(\d+)\b", own):
                own, in_name = own.replace(scale[0], ""), scale[1]
            kind: Kind = next((kind for kind, cue in _KINDS.items() if re.search(rf"\b({cue})\b", own)), "other")
            labels = frozenset(words_in(f"{own} {context}"))
            unit = next((UNITS[word][1] for word in own.split()[::-1] if UNITS.get(word, "?")[0] == kind), 0)
            yield Measurement(name, written, float(number[1]), kind, labels, row, in_name or setting, unit)
            if name in repeated and written.isdigit() and (kind == "other" or line.startswith(name)):
                setting = setting or written


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())
