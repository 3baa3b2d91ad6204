"""What an experiment printed, read as measurements, remarks and a verdict, and whether that is sound evidence."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Literal, NamedTuple, get_args

from ghost_es.core.errors import AttemptFailed
from ghost_es.core.events import Verdict
from ghost_es.core.text import one_line
from ghost_es.pipeline.rerun.sources import without_comments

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


MIN_CASES = 3
_CLOCK = r"(?:time\.\w+|perf_counter\w*|monotonic\w*|Date\.now|performance\.now)\(\)"
_NOTHING_TIMED = re.compile(rf"= *{_CLOCK}[;\s]+(?:pass[;\s]+)?\w+ *= *\(?{_CLOCK}")
_KNOB = re.compile(r"(?<![a-z])(?:gap|interval|window)(?![a-z])", re.IGNORECASE)  # a time that is set, not measured
_REPETITION = re.compile(r"\b(for|while|timeit|repeat|map|forEach|seq)\b")
_ONLY_PRINTS = re.compile(r"\s*((cat|echo|printf|set|cd|exit)\b[^|`(]*)?")


def doubts_about(evidence: str, files: Mapping[str, str]) -> list[str]:
    code = "\n".join(map(without_comments, files.values()))
    measured = [r._replace(kind="other") if _KNOB.search(r.name) else r for r in measurements(evidence)]
    values_given = cache(partial(_values_given, lines=code.splitlines()))
    typed = [measurement for measurement in measured if _is_a_literal(measurement, values_given)]
    script = without_comments(files.get("run.sh", "")).removeprefix("#!").splitlines()
    if (measured and typed == measured) or all(_ONLY_PRINTS.fullmatch(line) for line in script if line[:1] != "/"):
        raise AttemptFailed("run.sh measured nothing: its results are written into the build, not computed by it.")
    return [*_weaknesses(evidence, code, measured, typed)]


def _weaknesses(evidence: str, code: str, measured: list[Measurement], typed: list[Measurement]) -> Iterator[str]:
    timings = [
        measurement for measurement in measured if measurement.kind in ("time", "rate") and measurement not in typed
    ]
    has_a_bar = any(
        measurement.kind in ("time", "rate", "failures") for measurement in measured if measurement not in timings
    )
    computed_names = {measurement.name for measurement in measured if measurement not in typed}
    # A setting, such as n=1000 or timeout_s=5, is rightly a literal. A result is not.
    results = (r for r in typed if r.kind == "failures" or (r.kind != "other" and "." in r.written))
    if names := sorted({measurement.name for measurement in results} - computed_names):
        yield f"{', '.join(names[:3])} is written into the script, not measured."
    if sum(word in code for word in get_args(Verdict)) == 1:
        yield "The script can print only this verdict, whatever it measures."
    if len(timings) == 1 and not has_a_bar:
        yield "Its one timing has no control to be compared with."
    if timings and (_NOTHING_TIMED.search(code) or not any(r.value for r in timings) or _is_a_blink(timings, code)):
        yield "It timed next to nothing."
    if not measured and len(measured_lines(evidence)) < MIN_CASES:
        yield f"It tried fewer than {MIN_CASES} cases, and counted nothing."


def _is_a_blink(timings: list[Measurement], code: str) -> bool:
    return max(measurement.value for measurement in timings) < 0.001 and not _REPETITION.search(code)


def _is_a_literal(measurement: Measurement, values_given: Callable[[str], list[str]]) -> bool:
    """Whether every value that the code gives this name, directly or through one variable, is that very number."""
    given = values_given(measurement.name)
    variables = [found[1] for value in given if (found := re.fullmatch(r"""(?:\$\{?|\{|["'] ?[,+] ?)(\w+).*""", value))]
    if variables:
        given = [value for name in variables for value in values_given(name) if not re.match(r"""[${"']""", value)]
    number = re.compile(
        rf"{re.escape(measurement.written.rstrip('0') if '.' in measurement.written else measurement.written)}"
    )
    ending = r"0*(?![\w.]| *[-+*/%])" if "." in measurement.written else r"(?![\w.]| *[-+*/%])"
    return bool(given) and all(re.match(number.pattern + ending, value) for value in given)


def _values_given(name: str, lines: list[str]) -> list[str]:
    """An update such as `+= 1` or `++`, or use as a loop's variable, counts as a value that is no number."""
    code, name = "\n".join(line for line in lines if name in line), re.escape(name)
    changed = re.findall(rf"\b{name}\W{{0,2}} ?(?:[-+*/|]=|\+\+)|\bfor [\w, ]*\b{name}\b|\b{name}, [\w, ]*=", code)
    return [*changed, *re.findall(rf"""(?<![\w.-]){name}(?: ?=(?!=)|["']:) ?(.{{0,40}}?)(?= \w+=|$)""", code, re.M)]
