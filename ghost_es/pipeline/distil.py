"""Stage 4: from the evidence to six sections that pass the validator."""

from ghost_es import clock
from ghost_es import events as e
from ghost_es.errors import AttemptFailed
from ghost_es.models import Ask
from ghost_es.pipeline import sections, validate
from ghost_es.pipeline.rerun import measured_lines
from ghost_es.pipeline.run import Run
from ghost_es.provenance.marking import render
from ghost_es.text import count, dollars, keep_ends, one_line, printable

TRIES = 3
MAX_MEASURED_LINES = 12
PROMPT = """\
A rejected design was built as an experiment. It never shipped.

Design: {title}. {sketch}
Rejected because: {reasons}
{plan}

{transcript}
Evidence:
{evidence}
So {meaning}.

Write six sections under these headings, one or two plain sentences each. Use only facts and numbers from above.
## What surprised (a measured result that the rejection did not foresee)
## Technique emerged (the reusable trick in the code)
## Transfers to (the class of problem, in a searcher's words)
## Kill verdict (why, and at what scale)
## Build shape (what was made)
## Open questions (what was not tested)"""
MEANING: dict[e.Verdict, str] = {
    "confirmed": "the rejection held",
    "refuted": "the rejection did not hold",
    "mixed": "the rejection held only in part",
    "inconclusive": "the experiment did not settle it",
}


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
            draft = printable(model.answer(_ask(run, grounds, model.prompt_chars, findings)))
            written = sections.parse(draft)
            findings = validate.findings(written, grounds)
            if not findings:
                break
            _keep_rejected(run, draft, findings)
        else:
            raise AttemptFailed(*findings)
    file = run.save("memory.md", _compose(run, written, grounds.evidence))
    app.log.append(e.MemoryDistilled(key=run.key, run=run.id, draft=file, makers=app.settings.gates["score"]))


def _ask(run: Run, grounds: validate.Grounds, room: int, findings: list[str]) -> Ask:
    prompt = PROMPT.format(
        title=run.idea.title,
        sketch=one_line(run.idea.sketch, room // 20),
        reasons=one_line(" ".join(run.idea.reasons), room // 12) or "no reason was recorded.",
        plan=keep_ends(grounds.spec, room // 8),
        transcript=keep_ends(grounds.transcript, room * 2 // 5),
        evidence=keep_ends(grounds.evidence, room // 3),
        meaning=MEANING[grounds.verdict],
    )
    if findings:
        prompt += "\n\nAn earlier draft was turned down. Avoid its faults:\n" + "\n".join(findings)
    return Ask(
        stage="distil", prompt=prompt, max_tokens=420, temperature=0.6 if findings else 0.0, grammar=_grammar(grounds)
    )


def _grammar(grounds: validate.Grounds) -> str:
    """One sentence a section, each begun for it. Left free, a small model pads, and misreads its own evidence."""
    openings = ("", "The code ", "Any ", f"{MEANING[grounds.verdict].capitalize()}: ", "A Python ", "Would ")
    parts = (rf'"## {name}\n{opening}" sentence' for name, opening in zip(sections.SECTIONS, openings, strict=True))
    return "root ::= " + r' "\n" '.join(parts) + '\nsentence ::= ([^\\n.?] | "." [^ \\n]){20,320} [.?]'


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
