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
from ghost_es.pipeline import Run, StageModel
from ghost_es.pipeline.distil import TRIES, write_draft
from ghost_es.pipeline.distil.material import Material, material_of
from ghost_es.pipeline.emit import appeal_if_refuted
from ghost_es.pipeline.review import keep_turned_down, require_relevance
from ghost_es.pipeline.review.compose import keep_memory
from ghost_es.pipeline.review.reviewer import reviewer_for
from ghost_es.pipeline.review.submission import Submission
from ghost_es.ports.models import Models
from ghost_es.projections.memories import Memory
from ghost_es.provenance import placement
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
    writers = Writers(workspace, models, workspace.config.distil, f"redistil-{workspace.log.head()[0]}")
    material = material_of(run)
    with workspace.reporter.step("Distilling the memory again"):
        for submission in writers.submissions(material):
            if not submission.passed:
                keep_turned_down(run, submission)
                require_relevance(submission.review)
    if not submission.passed:
        raise AttemptFailed(*map(str, submission.findings))
    draft = keep_memory(run, submission, run.directory / f"memory-{number}.md")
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
    spender = f"evaluate-{workspace.log.head()[0]}"
    for memory in memories:
        run, writers = _finished_run(workspace, memory, distiller), Writers(workspace, models, distiller, spender)
        started, spent = time.monotonic(), workspace.state.spend.run_micros(spender)
        with workspace.reporter.step(f"{distiller.identity} distils {memory.run}"):
            *_, last = tried = list(writers.submissions(material_of(run)))
        missed = ["The experiment does not test the team's reason."] if last.is_beside_the_point else []
        yield Trial(
            run=memory.run,
            distiller=distiller.identity,
            passed=last.passed,
            tries=len(tried),
            seconds=round(time.monotonic() - started, 1),
            usd=(workspace.state.spend.run_micros(spender) - spent) / 1e6,
            findings=[str(finding) for submission in tried for finding in submission.findings] + missed,
            text=with_marks("\n\n".join(f"## (synthetic) {name}\n{part}" for name, part in last.sections.items())),
            reviewed=last.review is not None,
        )


class Writers:
    """The home's own reviewer reads every distiller's drafts, so that they are held to one standard."""

    def __init__(self, workspace: Workspace, models: Models, distiller: ModelConfig, spender: str) -> None:
        self._distiller = StageModel(workspace, models, distiller, budget_for(workspace, spender, "distil"))
        self._room = self._distiller.room_chars()
        self._reviewer = reviewer_for(workspace, models, budget_for(workspace, spender, "review"), spender)

    def submissions(self, material: Material) -> Iterator[Submission]:
        """For a finished ghost. A run takes the same steps through its loop, which logs each one."""
        turned_down, objections = "", tuple[e.Objection, ...]()
        for _ in range(TRIES):
            text = write_draft(self._distiller, material, self._room, turned_down, objections)
            submission = Submission(text, material, objections)
            submission.validate(self._reviewer)
            yield submission
            if submission.is_beside_the_point or not submission.findings:
                return
            turned_down, objections = submission.marked_up(), submission.objections


def _finished_run(workspace: Workspace, memory: Memory, distiller: ModelConfig) -> Run:
    writers = (distiller, *workspace.config.writers[1:])
    if workspace.state.spend.pause() and any(costs_money(writer, workspace.config) for writer in writers):
        raise Gated("This distiller or its reviewer costs money, and spending is paused.\nNext: ghost-es resume")
    return Run(workspace, memory.run, memory.key)
