"""The memory file around a draft that has passed. Whatever can be computed is written here, not by the model."""

import re
from collections.abc import Iterator

from ghost_es.core import english
from ghost_es.core.events import Evidence
from ghost_es.core.idea import BY_HAND
from ghost_es.core.text import as_sentences, count, iso
from ghost_es.intake.keys import lineage_of
from ghost_es.pipeline.distil.grounds import Grounds, cited_in, numbered, without_citations
from ghost_es.pipeline.distil.sections import SHAPE, VERDICT
from ghost_es.pipeline.rerun.evidence import measured_lines, measurements, remarks
from ghost_es.pipeline.review.judging import Attempt
from ghost_es.pipeline.review.stance import claims_to_have_shipped
from ghost_es.pipeline.run import Run
from ghost_es.provenance.marking import render
from ghost_es.provenance.reading import sealed
from ghost_es.provenance.trust import trust_of
from ghost_es.storage import clock

OPENING = "This design was rejected, then built only as an experiment."
MAX_SOURCE_CHARS = 150  # a longer line could become a chunk with no mark


def compose(run: Run, attempt: Attempt, grounds: Grounds) -> str:
    history, idea, log, review = run.history, run.idea, run.workspace.log, attempt.review
    assert history.plan and history.build and history.evidence
    build, evidence, commit = history.build, history.evidence, history.inputs and history.inputs.commit
    ghost, source = build.path.removesuffix("/build"), idea.source or BY_HAND
    body = {name: without_citations(text) for name, text in attempt.sections.items()}
    measured = paragraphs(evidence, grounds, set(cited_in(attempt.text)))
    body[VERDICT] = "\n\n".join([f"Verdict: {evidence.verdict}.", body[VERDICT], *measured])
    body[SHAPE] += f"\n\nThe ghost has {count(build.files, 'file')} and {count(build.lines, 'line')}, in {build.path}."
    facts = {
        "key": run.key,
        "lineage": lineage_of(idea),
        "run": run.id,
        "source": source if len(source) <= MAX_SOURCE_CHARS else f"…{source[-MAX_SOURCE_CHARS:]}",
        **({"commit": commit} if commit else {}),
        "ghost": ghost,
        "seat": build.seat,
        "models": {"expand": history.plan.expander, "distil": run.workspace.config.distil.identity},
        "cost_usd": sum(map(log.state.spend.run_micros, {run.id, ghost.removeprefix("ghosts/")})) / 1e6,
        "verdict": evidence.verdict,
        "evidence_level": evidence.level_after(review),
        "reviewed": review is not None,
        **({"reviewer": review.reviewer, "control": review.control} if review else {}),
        "evidence_sha256": evidence.file.sha256,
        **log.stamp(),
        "created": iso(clock.now()),
    }
    lead = "\n\n".join([*attempt.opening.paragraphs, f"{OPENING} {trust_of(review)}"])
    return sealed(render(attempt.opening.title, facts, lead, body))


def citations_of(attempt: Attempt) -> dict[str, tuple[int, ...]]:
    cited = {sentence: cited_in(sentence) for sentence in english.sentences("\n\n".join(attempt.sections.values()))}
    return {english.tag_of(without_citations(sentence)): (*lines,) for sentence, lines in cited.items() if lines}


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
    rest = [f"and {count(unshown, 'more line')}, in {evidence.file.path}"] if unshown else []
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
