"""What an experiment printed, read as measurements, remarks and a verdict, and whether that is sound evidence."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Literal, NamedTuple, get_args

from ghost_es.core.errors import AttemptFailed
from ghost_es.core.events import Verdict
from ghost_es.core.text import one_line
from ghost_es.pipeline.rerun.sources import without_comments

Kind = Literal["time", "rate", "size", "failures", "other"]

MAX_MEASUREMENTS, MIN_CASES = 400, 3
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
_SECONDS |= {"h": 3600, "hours": 3600}
_BYTES = {"bytes": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 2**10, "mib": 2**20, "gib": 2**30}
_UNITS_OF = {"time": _SECONDS, "size": _BYTES}
UNITS = _SECONDS | _BYTES
_CLOCK = r"(?:time\.\w+|perf_counter\w*|monotonic\w*|Date\.now|performance\.now)\(\)"
_NOTHING_TIMED = re.compile(rf"= *{_CLOCK}[;\s]+(?:pass[;\s]+)?\w+ *= *\(?{_CLOCK}")
_KNOB = re.compile(r"(?<![a-z])(?:gap|interval|window)(?![a-z])", re.IGNORECASE)  # a time that is set, not measured
_REPETITION = re.compile(r"\b(for|while|timeit|repeat|map|forEach|seq)\b")
_ONLY_PRINTS = re.compile(r"\s*((cat|echo|printf|set|cd|exit)\b[^|`(]*)?")


class Measurement(NamedTuple):
    name: str
    written: str
    value: float
    kind: Kind
    row: int
    unit: float  # in seconds or bytes; 0 if none is given

    @property
    def amount(self) -> float:
        return self.value * (self.unit or 1)


def verdict_in(evidence: str) -> str:
    return "".join(_VERDICT.findall(evidence)[-1:]).lower()


def measured_lines(evidence: str) -> list[str]:
    lines = (line.strip() for line in evidence.splitlines())
    return [line for line in lines if _PAIR.search(line) and not line.startswith(("#", "+"))]


def remarks(kind: str, evidence: str) -> list[str]:
    """An experiment may put its results into words, on lines such as `# assumes: ...`."""
    return [one_line(remark, 2000) for remark in re.findall(rf"^# {kind}: *(\S.*)$", evidence, re.MULTILINE)]


def measurements(evidence: str) -> list[Measurement]:
    found = []
    for row, line in enumerate(measured_lines(evidence)[-MAX_MEASUREMENTS:]):
        for name, written in _PAIR.findall(line):
            if number := _NUMBER.fullmatch(written):
                kind, unit = _kind_and_unit(f"{name} {number[2].replace('/', ' per ')}")
                found.append(Measurement(name, written, float(number[1]), kind, row, unit))
    return found[-MAX_MEASUREMENTS:]


def _kind_and_unit(label: str) -> tuple[Kind, float]:
    words = " ".join(words_in(label))
    if scale := re.search(r"\bn?\d+\b", words):  # as in sort_ms_n100
        words = words.replace(scale[0], "")
    kind: Kind = next((kind for kind, cue in _KINDS.items() if re.search(rf"\b({cue})\b", words)), "other")
    units = _UNITS_OF.get(kind, {})
    return kind, next((units[word] for word in reversed(words.split()) if word in units), 0)


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())


def doubts_about(evidence: str, files: Mapping[str, str]) -> list[str]:
    code = "\n".join(map(without_comments, files.values()))
    measured = [each._replace(kind="other") if _KNOB.search(each.name) else each for each in measurements(evidence)]
    values_given = cache(partial(_values_given, lines=code.splitlines()))
    typed = [measurement for measurement in measured if _is_a_literal(measurement, values_given)]
    script = without_comments(files.get("run.sh", "")).removeprefix("#!").splitlines()
    if (measured and typed == measured) or all(_ONLY_PRINTS.fullmatch(line) for line in script if line[:1] != "/"):
        raise AttemptFailed("run.sh measured nothing: its results are written into the build, not computed by it.")
    return [*_weaknesses(evidence, code, measured, typed)]


def _weaknesses(evidence: str, code: str, measured: list[Measurement], typed: list[Measurement]) -> Iterator[str]:
    computed = [each for each in measured if each not in typed]
    timings = [each for each in computed if each.kind in ("time", "rate")]
    has_a_bar = any(each.kind in ("time", "rate", "failures") for each in measured if each not in timings)
    # A setting, such as n=1000 or timeout_s=5, is rightly a literal. A result is not.
    results = {each.name for each in typed if each.kind == "failures" or (each.kind != "other" and "." in each.written)}
    if names := sorted(results - {each.name for each in computed}):
        yield f"{', '.join(names[:3])} is written into the script, not measured."
    if sum(word in code for word in get_args(Verdict)) == 1:
        yield "The script can print only this verdict, whatever it measures."
    if len(timings) == 1 and not has_a_bar:
        yield "Its one timing has no control to be compared with."
    is_a_blink = all(each.value < 0.001 for each in timings) and not _REPETITION.search(code)
    if timings and (_NOTHING_TIMED.search(code) or not any(each.value for each in timings) or is_a_blink):
        yield "It timed next to nothing."
    if not measured and len(measured_lines(evidence)) < MIN_CASES:
        yield f"It tried fewer than {MIN_CASES} cases, and counted nothing."


def _is_a_literal(measurement: Measurement, values_given: Callable[[str], list[str]]) -> bool:
    """Whether every value that the code gives this name, directly or through one variable, is that very number."""
    given = values_given(measurement.name)
    variables = [found[1] for value in given if (found := re.fullmatch(r"""(?:\$\{?|\{|["'] ?[,+] ?)(\w+).*""", value))]
    if variables:
        given = [value for name in variables for value in values_given(name) if not re.match(r"""[${"']""", value)]
    written = measurement.written
    number = re.escape(written.rstrip("0")) + "0*" if "." in written else re.escape(written)
    return bool(given) and all(re.match(rf"{number}(?![\w.]| *[-+*/%])", value) for value in given)


def _values_given(name: str, lines: list[str]) -> list[str]:
    """An update such as `+= 1` or `++`, or use as a loop's variable, counts as a value that is no number."""
    code, name = "\n".join(line for line in lines if name in line), re.escape(name)
    changed = re.findall(rf"\b{name}\W{{0,2}} ?(?:[-+*/|]=|\+\+)|\bfor [\w, ]*\b{name}\b|\b{name}, [\w, ]*=", code)
    return [*changed, *re.findall(rf"""(?<![\w.-]){name}(?: ?=(?!=)|["']:) ?(.{{0,40}}?)(?= \w+=|$)""", code, re.M)]
