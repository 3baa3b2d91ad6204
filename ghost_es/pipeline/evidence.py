"""What an experiment printed, read as measurements, remarks and a verdict."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ghost_es.text import one_line

Kind = Literal["time", "rate", "size", "failures", "other"]

MAX_READINGS = 400
_VERDICT = re.compile(r"^[ \t]*verdict[ \t]*=[ \t]*(.*?)[ \t]*$", re.IGNORECASE | re.MULTILINE)
_PAIR = re.compile(r"(?:^|[\s,;])(?!verdict=)([^\W\d][\w.%/\[\]-]{0,99})=([^\s=][^\s,;]*)", re.IGNORECASE)
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)([a-zµ%]{0,5}(?:/s)?)(?:/\d+)?", re.IGNORECASE)
_KINDS: dict[Kind, str] = {
    "other": r"ratio|speedup|slowdown|factor|gap|interval|window",
    "rate": r"per (s|sec|second)|[qrt]ps|throughput|ops s",
    "failures": r"fail\w*|errors?|lost|loss(es)?|miss(es|ed|ing)?|collisions?|stale|duplicate[sd]?|mismatch\w*"
    r"|corrupt\w*|wrong|dropped|skipped|timeouts|denied|refused|gave up|abandoned"
    r"|violations?|misread|torn|deadlocks?|false",
    "time": r"[nuµm]s|s|secs?|seconds|time|latency|elapsed|duration",
    "size": r"bytes|[kmg]i?b|size|memory|rss",
}


class Reading(NamedTuple):
    name: str
    written: str
    value: float
    kind: Kind
    labels: frozenset[str]  # the words of its name, and of the text values on its line
    row: int
    setting: str  # the scale that it was taken at, as in threads=8 or sort_ms_n100; empty if none is given


def verdict_in(evidence: str) -> str:
    return "".join(_VERDICT.findall(evidence)[-1:]).lower()


def measured_lines(evidence: str) -> list[str]:
    lines = (line.strip() for line in evidence.splitlines())
    return [line for line in lines if _PAIR.search(line) and not line.startswith(("#", "+"))]


def remarks(kind: Literal["because", "finding", "assumes", "scope"], evidence: str) -> list[str]:
    """An experiment may put its results into words, on lines such as `# finding: ...`."""
    return [one_line(remark, 500) for remark in re.findall(rf"^# {kind}: *(\S.*)$", evidence, re.MULTILINE)]


def readings(evidence: str) -> list[Reading]:
    lines = measured_lines(evidence)[-MAX_READINGS:]
    return [reading for row, line in enumerate(lines) for reading in _readings_on(line, row)][-MAX_READINGS:]


def _readings_on(line: str, row: int) -> Iterator[Reading]:
    pairs = _PAIR.findall(line)
    context = " ".join([line[: line.index(pairs[0][0] + "=")], *(v for _, v in pairs if not _NUMBER.fullmatch(v))])
    setting = ""
    for name, written in pairs:
        if number := _NUMBER.fullmatch(written):
            own, in_name = " ".join(_words(f"{name} {number[2].replace('/', ' per ')}")), ""
            if scale := re.search(r"\bn?(\d+)\b", own):
                own, in_name = own.replace(scale[0], ""), scale[1]
            kind: Kind = next((kind for kind, cue in _KINDS.items() if re.search(rf"\b({cue})\b", own)), "other")
            labels = frozenset(_words(f"{own} {context}"))
            yield Reading(name, written, float(number[1]), kind, labels, row, in_name or setting)
            setting = setting or (written if kind == "other" and written.isdigit() else "")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())
