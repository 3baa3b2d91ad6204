"""Is the experiment itself sound? One that measured nothing fails; lesser faults lower the memory's evidence level."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import get_args

from ghost_es.core.errors import AttemptFailed
from ghost_es.core.events import Verdict
from ghost_es.pipeline.rerun.evidence import Measurement, measured_lines, measurements
from ghost_es.pipeline.rerun.sources import without_comments

MIN_CASES = 3
_CLOCK = r"(?:time\.\w+|perf_counter\w*|monotonic\w*|Date\.now|performance\.now)\(\)"
_NOTHING_TIMED = re.compile(rf"= *{_CLOCK}[;\s]+(?:pass[;\s]+)?\w+ *= *\(?{_CLOCK}")
_KNOB = re.compile(r"(?<![a-z])(?:gap|interval|window)(?![a-z])", re.IGNORECASE)  # a time that is set, not measured
_REPETITION = re.compile(r"\b(for|while|timeit|repeat|map|forEach|seq)\b")
_ONLY_PRINTS = re.compile(r"\s*((cat|echo|printf|set|cd|exit)\b[^|`(]*)?")


def doubts(evidence: str, files: Mapping[str, str]) -> list[str]:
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
