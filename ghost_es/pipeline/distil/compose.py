"""The memory file around a validated draft. Whatever can be computed is written here, not by the model."""

from ghost_es import clock
from ghost_es.events import Evidence
from ghost_es.pipeline.evidence import measured_lines, remarks
from ghost_es.pipeline.run import Run
from ghost_es.pipeline.sections import SHAPE, VERDICT
from ghost_es.pipeline.validate.grounds import without_citations
from ghost_es.provenance.marking import PROBLEM, render
from ghost_es.text import as_sentences, count, one_line

OPENING = "This design was rejected, then built only as an experiment."
MAX_MEASURED_LINES = 12
MAX_SOURCE_CHARS = 150  # a longer line could become a chunk with no mark


def compose(run: Run, draft: dict[str, str], output: str) -> str:
    history, idea, log = run.history, run.idea, run.app.log
    assert history.plan and history.build and history.evidence
    build, evidence = history.build, history.evidence
    ghost = build.path.removesuffix("/build")
    body = {name: without_citations(text) for name, text in draft.items()}
    body[VERDICT] = "\n\n".join([f"Verdict: {evidence.verdict}.", body[VERDICT], *_measurements(evidence, output)])
    body[SHAPE] += f"\n\nThe ghost has {count(build.files, 'file')} and {count(build.lines, 'line')}, in {build.path}."
    facts = {
        "key": run.key,
        "run": run.id,
        "source": idea.source if len(idea.source) <= MAX_SOURCE_CHARS else f"…{idea.source[-MAX_SOURCE_CHARS:]}",
        "ghost": ghost,
        "seat": build.seat,
        "models": {"expand": history.plan.expander, "distil": run.app.config.distil.identity},
        "cost_usd": sum(map(log.state.spend.run_micros, {run.id, ghost.removeprefix("ghosts/")})) / 1e6,
        "verdict": evidence.verdict,
        "evidence_level": evidence.level,
        "evidence_sha256": evidence.file.sha256,
        **log.stamp(),
        "created": clock.iso(clock.now()),
    }
    reasons = one_line(as_sentences(idea.reasons), 400)
    problem = f"{PROBLEM} {one_line(idea.problem, 300)}\n\n" if idea.problem else ""
    lead = f"{OPENING}\n\n{problem}The reason given: {reasons or 'none.'}"
    return render(one_line(idea.title, 200), facts, lead, body)


def _measurements(evidence: Evidence, output: str) -> list[str]:
    measured = measured_lines(output)
    shown = "".join(f"\n- `{one_line(line, 200).replace('`', ' ')}`" for line in measured[-MAX_MEASURED_LINES:])
    if len(measured) > MAX_MEASURED_LINES:
        shown += f"\n- and {len(measured) - MAX_MEASURED_LINES} earlier lines, in {evidence.file.path}"
    caveats = [f"The evidence is weak. {' '.join(evidence.doubts)}"] if evidence.doubts else []
    caveats += [f"This is a simulation, which assumes that {what}" for what in remarks("assumes", output)[-1:]]
    return [*caveats, *remarks("scope", output)[-1:], f"Measured on {evidence.platform}:{shown}"]
