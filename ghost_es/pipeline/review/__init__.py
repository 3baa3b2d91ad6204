"""Stage 5: a draft that passes the rules and the reviewer becomes the memory. Any other goes back."""

from ghost_es.core import events as e
from ghost_es.core.errors import PlanFailed
from ghost_es.core.text import one_line
from ghost_es.pipeline import Run
from ghost_es.pipeline.distil.material import material_of
from ghost_es.pipeline.review.compose import keep_memory
from ghost_es.pipeline.review.reviewer import reviewer_for
from ghost_es.pipeline.review.submission import Submission
from ghost_es.ports.models import Models


def review(run: Run, models: Models) -> None:
    history = run.history
    assert history.draft
    reviewer, material = reviewer_for(run.workspace, models, run.budget("review"), run.id), material_of(run)
    objections = history.turned_down.objections if history.turned_down else ()
    with run.reporter.step("Having it reviewed" if reviewer else "Checking it"):
        submission = Submission(run.home.read(history.draft.file), material, objections)
        submission.validate(reviewer, may_go_back=not history.drafts_turned_down)
    if submission.passed:
        draft = keep_memory(run, submission, run.directory / "memory.md")
        run.log.append(e.MemoryDistilled(key=run.key, run=run.id, title=submission.opening.title, draft=draft))
        return
    file, findings = keep_turned_down(run, submission), tuple(map(str, submission.findings))
    run.log.append(
        e.DraftTurnedDown(key=run.key, run=run.id, file=file, findings=findings, objections=submission.objections)
    )
    require_relevance(submission.review)


def keep_turned_down(run: Run, submission: Submission) -> e.File:
    if submission.findings:
        run.reporter.note(f"draft turned down: {one_line(' '.join(map(str, submission.findings)), 200)}")
    return run.save_numbered("draft", submission.marked_up())


def require_relevance(review: e.Review | None) -> None:
    if review and not review.tests_the_reason:
        raise PlanFailed(f"The review found that the experiment does not test the team's reason. {review.why}")
