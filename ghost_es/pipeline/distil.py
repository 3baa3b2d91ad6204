"""Stage 4: from the evidence to six sections that pass the validator."""

from ghost_es import clock
from ghost_es import events as e
from ghost_es.errors import AttemptFailed
from ghost_es.pipeline import distil_prompt, sections, validate
from ghost_es.pipeline.rerun import measured_lines
from ghost_es.pipeline.run import Run
from ghost_es.provenance.marking import render
from ghost_es.text import count, dollars, one_line, printable

TRIES = 3
MAX_MEASURED_LINES = 12


def distil(run: Run) -> None:
    app, history, idea = run.app, run.history, run.idea
    assert history.plan and history.build and history.evidence
    grounds = validate.Grounds(
        rejection=" ".join((idea.title, idea.sketch, *idea.reasons)),
        spec=history.plan.text,
        transcript=app.home.read(history.build.transcript),
        evidence=app.home.read(history.evidence.file),
        verdict=history.evidence.verdict,
        computed=f"{history.build.files} {history.build.lines} {idea.problem} {idea.chosen} {history.plan.method}",
    )
    model = app.model(app.config.distil)
    model.prepare()
    # Only a failed validation is the distiller's business, and only then is the build an earlier run's.
    findings = [history.failure] if history.failure and run.id not in history.build.path else []
    with app.reporter.step("Distilling the memory"):
        for _ in range(TRIES):
            draft = printable(model.answer(distil_prompt.ask(idea, grounds, model.prompt_chars, findings)))
            written = sections.parse(draft)
            findings = validate.findings(written, grounds)
            if not findings:
                break
            _keep_rejected(run, draft, findings)
        else:
            raise AttemptFailed(*findings)
    file = run.save("memory.md", _compose(run, written, grounds.evidence))
    app.log.append(e.MemoryDistilled(key=run.key, run=run.id, draft=file, makers=app.settings.gates["score"]))


def _keep_rejected(run: Run, draft: str, findings: list[str]) -> None:
    run.app.reporter.note(f"draft turned down: {one_line(' '.join(findings), 200)}")
    number = len(list(run.directory.glob("draft-*.txt"))) + 1
    run.save(f"draft-{number}.txt", "\n".join([draft, "", "Turned down:", *findings, ""]))


def _compose(run: Run, written: dict[str, str], evidence_text: str) -> str:
    """Whatever can be computed is written here, not by the model."""
    history, idea, config = run.history, run.idea, run.app.config
    assert history.plan and history.build and history.evidence
    build, evidence = history.build, history.evidence
    ghost = build.path.removesuffix("/build")
    measured = measured_lines(evidence_text)
    shown = "".join(f"\n- `{one_line(line, 200).replace('`', ' ')}`" for line in measured[-MAX_MEASURED_LINES:])
    if len(measured) > MAX_MEASURED_LINES:
        shown += f"\n- and {len(measured) - MAX_MEASURED_LINES} earlier lines, in {evidence.file.path}"
    body = written | {
        sections.VERDICT: f"Verdict: {evidence.verdict}.\n\n{written[sections.VERDICT]}\n\n"
        f"Measured on {evidence.platform}:{shown}",
        sections.SHAPE: f"{written[sections.SHAPE]}\n\n"
        f"The ghost has {count(build.files, 'file')} and {count(build.lines, 'line')}, in {build.path}.",
    }
    cost_micros = sum(map(run.app.log.state.spend.run_micros, {run.id, ghost.removeprefix("ghosts/")}))
    facts = {
        "key": run.key,
        "run": run.id,
        "source": idea.source,
        "ghost": ghost,
        "seat": build.seat,
        "models": {"expand": history.plan.expander, "distil": config.distil.identity},
        "cost_usd": float(dollars(cost_micros)[1:]),
        "verdict": evidence.verdict,
        "evidence_level": "measured",
        "created": clock.iso(clock.now()),
    }
    reasons = one_line(" ".join(idea.reasons), 400)
    lead = f"This design was rejected, then built only as an experiment.\n\nThe reason given: {reasons or 'none.'}"
    return render(one_line(idea.title, 200), facts, lead, body)
