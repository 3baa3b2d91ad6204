"""The part of a memory that shows its evidence: what it assumed, and the lines that its findings cite."""

import re
from collections.abc import Iterator

from ghost_es.core.events import Evidence
from ghost_es.core.text import as_sentences, count
from ghost_es.pipeline.evidence import measured_lines, measurements, remarks
from ghost_es.pipeline.validate.ending import claims_to_have_shipped
from ghost_es.pipeline.validate.grounds import Grounds, numbered

MAX_CITED, MAX_UNCITED, MAX_ASSUMPTIONS, MAX_LINE_CHARS = 24, 12, 50, 1000
NOISE = 0.2  # of the larger of two runs' values


def paragraphs(evidence: Evidence, grounds: Grounds, cited: set[int]) -> Iterator[str]:
    if evidence.doubts:
        yield f"The evidence is weak. {' '.join(evidence.doubts)}"
    if simulated := remarks("simulates", grounds.evidence):
        yield f"The experiment simulates: {as_sentences(simulated[:3])}"
    if assumed := [*dict.fromkeys(remarks("assumes", grounds.evidence))]:
        # These are the builder's words, and no rule has seen them yet.
        fit = [as_sentences([what]) for what in assumed if not any(claims_to_have_shipped({"": what}))]
        yield _listed("The experiment assumes:", fit, MAX_ASSUMPTIONS, evidence, len(assumed))
    yield from remarks("scope", grounds.evidence)[-1:]
    lines, again = numbered(grounds.evidence), numbered(grounds.second_run)
    measured = [number for number, line in lines.items() if measured_lines(line) and len(line) <= MAX_LINE_CHARS]
    shown = [number for number in measured if number in cited] or measured[-MAX_UNCITED:]
    noise = 0 if evidence.runs_disagree else NOISE
    rows = [f"`{lines[n].replace('`', ' ')}`{_second_run(lines[n], again.get(n, ''), noise)}" for n in shown]
    yield _listed(f"Measured on {evidence.platform}:", rows, MAX_CITED, evidence, len(measured))


def _listed(label: str, items: list[str], most: int, evidence: Evidence, total: int = 0) -> str:
    unshown = max(total, len(items)) - len(items[:most])
    rest = [f"and {count(unshown, 'more line')}, in {evidence.file.path}"] * bool(unshown)
    return "\n- ".join([label, *items[:most], *rest])


def _second_run(first: str, second: str, noise: float) -> str:
    ours, theirs = measurements(first), measurements(second)
    if re.sub(r"[-\d.e+]", "", first) != re.sub(r"[-\d.e+]", "", second) or len(ours) != len(theirs):
        return ""  # the runs printed different things here, so the two lines are not one measurement
    moved = [
        f"{again.name}={again.written}"
        for once, again in zip(ours, theirs, strict=True)
        if abs(once.value - again.value) > noise * max(abs(once.value), abs(again.value))
    ]
    return f" (second run: `{' '.join(moved)}`)" if moved else ""
