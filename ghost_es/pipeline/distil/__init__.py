"""Stage 4: from the code and the evidence to six sections that pass the validator."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.errors import AttemptFailed
from ghost_es.files import plain_files, write_atomically
from ghost_es.home import Home
from ghost_es.idea import Idea
from ghost_es.models import Model, without_reasoning
from ghost_es.pipeline import sections, validate
from ghost_es.pipeline.distil import piecewise, whole
from ghost_es.pipeline.distil.compose import compose
from ghost_es.pipeline.run import Run
from ghost_es.pipeline.sources import sources
from ghost_es.pipeline.validate.grounds import Grounds
from ghost_es.projections.keys import Key
from ghost_es.provenance.marking import body_sha256
from ghost_es.text import one_line, printable

TRIES = 3
MAX_DRAFT_CHARS = 60_000
MAX_FILE_NAMES = 2000


def distil(run: Run) -> None:
    app, history = run.app, run.history
    assert history.build
    # Only a failed validation is the distiller's business, and only then is the build an earlier run's.
    earlier = [history.failure] if history.failure and run.id not in history.build.path else []
    draft = keep_draft(app, run.directory / "memory.md", write_memory(run, run.model("distil"), earlier))
    app.log.append(e.MemoryDistilled(key=run.key, run=run.id, title=one_line(run.idea.title, 200), draft=draft))


def keep_draft(app: App, path: Path, memory: str) -> e.Draft:
    write_atomically(path, memory)
    return e.Draft(
        file=app.home.file(path),
        body_sha256=body_sha256(memory),
        makers=app.settings.gates["score"],
        distiller=app.config.distil.identity,
    )


def write_memory(run: Run, model: Model, earlier: list[str]) -> str:
    """Raises AttemptFailed if no draft passes. Each one that does not is kept, with its findings."""
    app = run.app
    grounds = grounds_of(app.home, run.idea, run.history)
    model.prepare()
    with app.reporter.step("Distilling the memory"):
        for text, findings in drafts(model, run.idea, grounds, earlier):
            if not findings:
                return compose(run, sections.parse(text), grounds.evidence)
            app.reporter.note(f"draft turned down: {one_line(' '.join(findings), 200)}")
            number = len(list(run.directory.glob("draft-*.txt"))) + 1
            run.save(f"draft-{number}.txt", "\n".join([text, "", "Turned down:", *findings, ""]))
    raise AttemptFailed(*findings)


def drafts(model: Model, idea: Idea, grounds: Grounds, findings: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each draft with its findings, which the next one is told, until one passes or the tries run out."""
    for _ in range(TRIES):
        text = (piecewise if model.steerable else whole).draft(model, idea, grounds, findings)
        text = printable(without_reasoning(text))[:MAX_DRAFT_CHARS]
        findings = validate.findings(sections.parse(text), grounds)
        yield text, findings
        if not findings:
            return


def grounds_of(home: Home, idea: Idea, history: Key) -> Grounds:
    assert history.plan and history.build and history.evidence
    build, transcript = home.path(history.build.path), home.read(history.build.transcript)
    code = sources(build, transcript)
    lengths = " ".join(str(len(text.splitlines())) for text in code.values())
    return Grounds(
        rejection=" ".join((idea.title, idea.sketch, *idea.reasons)),
        spec=history.plan.text,
        transcript=transcript,
        evidence=home.read(history.evidence.file),
        verdict=history.evidence.verdict,
        code=code,
        file_names=" ".join(str(path.relative_to(build)) for path in islice(plain_files(build), MAX_FILE_NAMES)),
        computed=f"{history.build.files} {history.build.lines} {lengths} {idea.problem} {idea.chosen} "
        f"{history.plan.method}",
    )
