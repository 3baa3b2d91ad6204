"""Stages 4 and 5: from the code and the evidence to six sections that pass the rules and the reviewer."""

from pathlib import Path

from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import AttemptFailed, PlanFailed
from ghost_es.core.text import one_line
from ghost_es.money.budget import Budget
from ghost_es.pipeline.distil.compose import citations_of, compose
from ghost_es.pipeline.distil.drafting import TRIES, Attempt, Distiller, Subject, judged
from ghost_es.pipeline.distil.material import grounds_of
from ghost_es.pipeline.review import reviewer_for
from ghost_es.pipeline.run import Run, affordable_chars
from ghost_es.ports.models import Models
from ghost_es.provenance.marking import body_sha256
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace


def distil(run: Run, models: Models) -> None:
    workspace, history, home = run.workspace, run.history, run.workspace.home
    last, waiting, makers = history.turned_down, history.draft, workspace.settings.gates["score"]
    if last and history.drafts_turned_down >= TRIES:
        raise AttemptFailed(*last.findings)
    if waiting and waiting.makers == makers and home.is_as_logged(waiting.file):
        file = waiting.file  # an interrupted run paid for it
    else:
        distiller = distiller_for(workspace, models, workspace.config.distil, run.budget("distil"))
        turned_down = home.read(last.file) if last and home.is_as_logged(last.file) else ""
        with workspace.reporter.step("Distilling the memory"):
            text = distiller.draft(subject_of(run), turned_down, last.objections if last else ())
        file = run.save(f"written-{_next_number(run, 'written')}.txt", text)
    workspace.log.append(e.DraftWritten(key=run.key, run=run.id, file=file, makers=makers))


def review(run: Run, models: Models) -> None:
    """A draft that is turned down goes back to the distiller."""
    workspace, history = run.workspace, run.history
    assert history.draft
    reviewer, subject = reviewer_for(workspace, models, run.budget("review"), run.id), subject_of(run)
    objections = history.turned_down.objections if history.turned_down else ()
    with workspace.reporter.step("Having it reviewed" if reviewer else "Checking it"):
        attempt = judged(workspace.home.read(history.draft.file), reviewer, subject, objections)
    if attempt.passed:
        draft = keep_memory(run, attempt, subject, run.directory / "memory.md")
        workspace.log.append(e.MemoryDistilled(key=run.key, run=run.id, title=attempt.opening.title, draft=draft))
        return
    file, findings = keep_turned_down(run, attempt), tuple(map(str, attempt.findings))
    workspace.log.append(
        e.DraftTurnedDown(key=run.key, run=run.id, file=file, findings=findings, objections=attempt.objections)
    )
    require_relevance(attempt)


def subject_of(run: Run) -> Subject:
    assert run.history.plan
    return Subject(run.idea, run.history.plan, grounds_of(run.workspace.home, run.idea, run.history))


def distiller_for(workspace: Workspace, models: Models, config: ModelConfig, budget: Budget) -> Distiller:
    model = models.get(config, budget)
    model.prepare()
    return Distiller(model, affordable_chars(workspace.config, config, budget, model.prompt_chars))


def keep_memory(run: Run, attempt: Attempt, subject: Subject, path: Path) -> e.Draft:
    draft = keep_draft(run.workspace, path, compose(run, attempt, subject.grounds), attempt.review)
    return replace(draft, citations=citations_of(attempt))


def keep_turned_down(run: Run, attempt: Attempt) -> e.File:
    if attempt.findings:
        run.workspace.reporter.note(f"draft turned down: {one_line(' '.join(map(str, attempt.findings)), 200)}")
    return run.save(f"draft-{_next_number(run, 'draft')}.txt", attempt.marked_up())


def require_relevance(attempt: Attempt) -> None:
    if attempt.review and attempt.is_beside_the_point:
        raise PlanFailed(f"The review found that the experiment does not test the team's reason. {attempt.review.why}")


def keep_draft(workspace: Workspace, path: Path, memory: str, review: e.Review | None) -> e.Draft:
    write_atomically(path, memory)
    return e.Draft(
        file=workspace.home.file(path),
        body_sha256=body_sha256(memory),
        makers=workspace.settings.gates["score"],
        distiller=workspace.config.distil.identity,
        review=review,
    )


def _next_number(run: Run, kind: str) -> int:
    return len(list(run.directory.glob(f"{kind}-*.txt"))) + 1
