"""Stage 5: a draft that passes the rules and the reviewer becomes the memory. Any other goes back."""

from pathlib import Path

from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.core.errors import PlanFailed
from ghost_es.core.text import one_line
from ghost_es.pipeline.distil.material import Subject, subject_of
from ghost_es.pipeline.review.compose import citations_of, compose
from ghost_es.pipeline.review.judging import Attempt, judged
from ghost_es.pipeline.review.reviewer import reviewer_for
from ghost_es.pipeline.run import Run
from ghost_es.ports.models import Models
from ghost_es.provenance.marking import body_sha256
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace


def review(run: Run, models: Models) -> None:
    workspace, history = run.workspace, run.history
    assert history.draft
    reviewer, subject = reviewer_for(workspace, models, run.budget("review"), run.id), subject_of(run)
    objections = history.turned_down.objections if history.turned_down else ()
    is_the_first = not history.drafts_turned_down
    with workspace.reporter.step("Having it reviewed" if reviewer else "Checking it"):
        attempt = judged(
            workspace.home.read(history.draft.file), reviewer, subject, objections, may_go_back=is_the_first
        )
    if attempt.passed:
        draft = keep_memory(run, attempt, subject, run.directory / "memory.md")
        workspace.log.append(e.MemoryDistilled(key=run.key, run=run.id, title=attempt.opening.title, draft=draft))
        return
    file, findings = keep_turned_down(run, attempt), tuple(map(str, attempt.findings))
    workspace.log.append(
        e.DraftTurnedDown(key=run.key, run=run.id, file=file, findings=findings, objections=attempt.objections)
    )
    require_relevance(attempt)


def keep_memory(run: Run, attempt: Attempt, subject: Subject, path: Path) -> e.Draft:
    draft = keep_draft(run.workspace, path, compose(run, attempt, subject.grounds), attempt.review)
    return replace(draft, citations=citations_of(attempt))


def keep_turned_down(run: Run, attempt: Attempt) -> e.File:
    if attempt.findings:
        run.reporter.note(f"draft turned down: {one_line(' '.join(map(str, attempt.findings)), 200)}")
    return run.save_numbered("draft", attempt.marked_up())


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
