"""Stage 4: from the code and the evidence to a draft of six sections."""

from typing import NamedTuple

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import events as e
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import AttemptFailed
from ghost_es.core.text import keep_ends, printable, redact
from ghost_es.money.budget import Budget
from ghost_es.pipeline.distil import material
from ghost_es.pipeline.distil.material import Subject, subject_of
from ghost_es.pipeline.run import Run, affordable_chars
from ghost_es.ports.models import Model, Models, without_reasoning
from ghost_es.storage.workspace import Workspace

TRIES = 3
MAX_DRAFT_CHARS = 60_000


class Distiller(NamedTuple):
    model: Model
    room_chars: int

    def draft(self, subject: Subject, turned_down: str, objections: tuple[e.Objection, ...]) -> str:
        idea, _, grounds = subject
        facts = {
            "idea": idea,
            "grounds": grounds,
            "meaning": e.MEANING[grounds.verdict],
            "opening": subject.opening(objections),
            "turned_down": keep_ends(turned_down, self.room_chars // 3),
        }
        room = self.room_chars - len(prompts.render("distil", material="", **facts))
        ask = prompts.ask(
            "distil", "distil", material=material.shown(*subject, max(room, 1000), with_talk=True), **facts
        )
        text = self.model.answer(replace(ask, temperature=0.6 if turned_down else 0.0))
        return redact(printable(without_reasoning(text))[:MAX_DRAFT_CHARS])


def distil(run: Run, models: Models) -> None:
    workspace, history, home = run.workspace, run.history, run.home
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
        file = run.save_numbered("written", text)
    workspace.log.append(e.DraftWritten(key=run.key, run=run.id, file=file, makers=makers))


def distiller_for(workspace: Workspace, models: Models, config: ModelConfig, budget: Budget) -> Distiller:
    model = models.get(config, budget)
    model.prepare()
    return Distiller(model, affordable_chars(workspace.config, config, budget, model.prompt_chars))
