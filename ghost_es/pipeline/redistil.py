"""New drafts from finished ghosts. Nothing is ever rebuilt."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from ghost_es.core import events as e
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import AttemptFailed, Gated
from ghost_es.core.marks import with_marks
from ghost_es.money.budget import budget_for
from ghost_es.money.prices import costs_money
from ghost_es.pipeline.distil import TRIES, Distiller, distiller_for
from ghost_es.pipeline.distil.material import Subject, subject_of
from ghost_es.pipeline.emit import appeal_if_refuted
from ghost_es.pipeline.review import keep_memory, keep_turned_down, require_relevance
from ghost_es.pipeline.review.judging import Attempt, judged
from ghost_es.pipeline.review.reviewer import Reviewer, reviewer_for
from ghost_es.pipeline.run import Run
from ghost_es.ports.models import Models
from ghost_es.projections.memories import Memory
from ghost_es.provenance import placement
from ghost_es.storage.log import Log
from ghost_es.storage.workspace import Workspace


class Trial(NamedTuple):
    run: str
    distiller: str
    passed: bool
    tries: int
    seconds: float
    usd: float
    findings: list[str]
    text: str
    reviewed: bool


def redistil(workspace: Workspace, models: Models, memory: Memory) -> None:
    """Raises AttemptFailed if no draft passes, and the old memory then stays. Otherwise that moves to retired/."""
    run = _finished_run(workspace, memory, workspace.config.distil)
    number = len(list(run.directory.glob("memory*.md"))) + 1
    writers = _writers(workspace, models, workspace.config.distil, _spender(workspace.log, "redistil"))
    subject = subject_of(run)
    with workspace.reporter.step("Distilling the memory again"):
        for attempt in attempts(*writers, subject):
            if not attempt.passed:
                keep_turned_down(run, attempt)
                require_relevance(attempt)
    if not attempt.passed:
        raise AttemptFailed(*map(str, attempt.findings))
    draft = keep_memory(run, attempt, subject, run.directory / f"memory-{number}.md")
    assert memory.file
    with workspace.log.transaction() as state:
        file = e.File(memory.file.path, draft.file.sha256)
        workspace.log.append(e.MemoryRedistilled(run=memory.run, draft=draft, memory=file))
        is_the_latest = memory.run not in state.keys[run.key].earlier
        if is_the_latest and (standing := state.rejections[run.key]).listed and not standing.ruled_seq:
            appeal_if_refuted(run)  # unless a person has ruled
    placement.tidy(workspace)


def evaluate(workspace: Workspace, models: Models, distiller: ModelConfig, memories: list[Memory]) -> Iterator[Trial]:
    """One distiller's drafts of these ghosts, which between them may cost as much as one run."""
    spender = _spender(workspace.log, "evaluate")
    for memory in memories:
        run, writers = _finished_run(workspace, memory, distiller), _writers(workspace, models, distiller, spender)
        started, spent = time.monotonic(), workspace.state.spend.run_micros(spender)
        with workspace.reporter.step(f"{distiller.identity} distils {memory.run}"):
            *_, last = tried = list(attempts(*writers, subject_of(run)))
        missed = ["The experiment does not test the team's reason."] if last.is_beside_the_point else []
        yield Trial(
            run=memory.run,
            distiller=distiller.identity,
            passed=last.passed,
            tries=len(tried),
            seconds=round(time.monotonic() - started, 1),
            usd=(workspace.state.spend.run_micros(spender) - spent) / 1e6,
            findings=[str(finding) for attempt in tried for finding in attempt.findings] + missed,
            text=with_marks("\n\n".join(f"## (synthetic) {name}\n{part}" for name, part in last.sections.items())),
            reviewed=last.review is not None,
        )


def attempts(distiller: Distiller, reviewer: Reviewer | None, subject: Subject) -> Iterator[Attempt]:
    """For a finished ghost. A run takes the same steps through its loop, which logs each one."""
    turned_down, objections = "", tuple[e.Objection, ...]()
    for _ in range(TRIES):
        yield (attempt := judged(distiller.draft(subject, turned_down, objections), reviewer, subject, objections))
        if attempt.is_beside_the_point or not attempt.findings:
            return
        turned_down, objections = attempt.marked_up(), attempt.objections


def _writers(
    workspace: Workspace, models: Models, distiller: ModelConfig, spender: str
) -> tuple[Distiller, Reviewer | None]:
    """The home's own reviewer reads every distiller's drafts, so that they are held to one standard."""
    return (
        distiller_for(workspace, models, distiller, budget_for(workspace, spender, "distil")),
        reviewer_for(workspace, models, budget_for(workspace, spender, "review"), spender),
    )


def _spender(log: Log, purpose: str) -> str:
    return f"{purpose}-{log.head()[0]}"


def _finished_run(workspace: Workspace, memory: Memory, distiller: ModelConfig) -> Run:
    if workspace.state.spend.pause() and any(
        costs_money(m, workspace.config) for m in (distiller, *workspace.config.writers[1:])
    ):
        raise Gated("This distiller or its reviewer costs money, and spending is paused.\nNext: ghost-es resume")
    return Run(workspace, memory.run, memory.key)
