"""Stages 4 and 5: from the code and the evidence to six sections that pass the rules and the reviewer."""

from pathlib import Path

from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import AttemptFailed, PlanFailed
from ghost_es.core.text import one_line
from ghost_es.money.budget import Budget
from ghost_es.pipeline.distil.compose import citations_of, compose
from ghost_es.pipeline.distil.drafting import Writers, attempts
from ghost_es.pipeline.distil.material import grounds_of
from ghost_es.pipeline.review import reviewer_for
from ghost_es.pipeline.run import Run, affordable_chars
from ghost_es.ports.models import Models
from ghost_es.provenance.marking import body_sha256
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace


def distil(run: Run, models: Models) -> None:
    workspace, history = run.workspace, run.history
    assert history.build
    # Only a failed validation is the distiller's business, and only then is the build an earlier run's.
    turned_down = _last_turned_down(run) if history.failure and run.id not in history.build.path else ""
    writers = writers_for(
        workspace, models, workspace.config.distil, run.budget("distil"), run.budget("review"), run.id
    )
    title, draft = write_memory(run, writers, run.directory / "memory.md", turned_down)
    workspace.log.append(e.MemoryDistilled(key=run.key, run=run.id, title=title, draft=draft))


def writers_for(
    workspace: Workspace, models: Models, distiller: ModelConfig, for_drafts: Budget, for_reviews: Budget, account: str
) -> Writers:
    model = models.get(distiller, for_drafts)
    model.prepare()
    room = affordable_chars(workspace.config, distiller, for_drafts, model.prompt_chars)
    return Writers(model, room, reviewer_for(workspace, models, for_reviews, account))


def write_memory(run: Run, writers: Writers, path: Path, turned_down: str = "") -> tuple[str, e.Draft]:
    """Returns its title too. Raises AttemptFailed if no draft passes; each one that does not is kept."""
    workspace, plan = run.workspace, run.history.plan
    assert plan
    grounds = grounds_of(workspace.home, run.idea, run.history)
    waiting = (
        run.directory / f"awaiting-review-{workspace.settings.gates['score']}.txt"
    )  # another distiller starts afresh
    with workspace.reporter.step("Distilling the memory" + (", and having it reviewed" if writers.reviewer else "")):
        for attempt in attempts(writers, run.idea, plan, grounds, turned_down, waiting):
            if not (attempt.findings or attempt.is_beside_the_point):
                draft = keep_draft(workspace, path, compose(run, attempt, grounds), attempt.review)
                return attempt.opening.title, replace(draft, citations=citations_of(attempt))
            run.save(f"draft-{len(list(run.directory.glob('draft-*.txt'))) + 1}.txt", attempt.marked_up())
            if attempt.review and attempt.is_beside_the_point:
                raise PlanFailed(
                    f"The review found that the experiment does not test the team's reason. {attempt.review.why}"
                )
            workspace.reporter.note(f"draft turned down: {one_line(' '.join(map(str, attempt.findings)), 200)}")
    raise AttemptFailed(*map(str, attempt.findings))


def keep_draft(workspace: Workspace, path: Path, memory: str, review: e.Review | None) -> e.Draft:
    write_atomically(path, memory)
    return e.Draft(
        file=workspace.home.file(path),
        body_sha256=body_sha256(memory),
        makers=workspace.settings.gates["score"],
        distiller=workspace.config.distil.identity,
        review=review,
    )


def _last_turned_down(run: Run) -> str:
    assert run.history.build
    drafts = sorted(run.workspace.home.path(run.history.build.path).parent.glob("draft-?.txt"))
    return drafts[-1].read_text(encoding="utf-8", errors="replace") if drafts else f"FAULT: {run.history.failure}"
