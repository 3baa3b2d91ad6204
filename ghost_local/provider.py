"""The 3B model as a provider. It cannot follow a stage's prompt, so it works from the facts that went into that."""

from collections.abc import Sequence
from typing import Any

from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.idea import Idea
from ghost_es.core.text import keep_ends, one_line
from ghost_es.money.budget import Budget
from ghost_es.ports import models
from ghost_es.storage.workspace import Workspace
from ghost_local import piecewise, prompts, survey
from ghost_local.runtime import Ask, SmallModel

PLAN_LABELS = ("Claim", "Unusual", "Experiment", "Confirms if", "Refutes if")
LESSON_OPENING = "## Summary\nThese experiments are all about"
LESSON_FORM = r'root ::= phrase [.,] "\n## Generalisation\nFor such problems it helps to" phrase [.,]'


class LocalProvider(models.Model):
    logs_its_calls = True

    def __init__(self, workspace: Workspace, config: ModelConfig, budget: Budget) -> None:
        self._workspace, self._model = workspace, SmallModel(workspace, config)
        self._model.budget, self.prompt_chars = budget, self._model.prompt_chars

    def prepare(self) -> None:
        self._model.prepare()

    def starts_at_once(self) -> bool:
        return self._model.is_downloaded()

    def answer(self, ask: models.Ask) -> str:
        facts = ask.facts
        match ask.stage:
            case "expand" if facts:
                return self._plan(facts["idea"])
            case "distil" if facts:
                is_a_retry = bool(facts["turned_down"])
                return piecewise.draft(self._model, facts["idea"], facts["grounds"], is_a_retry=is_a_retry)
            case "consolidate":
                grammar = f"{LESSON_FORM}\n{piecewise.PHRASES}"
                return self._model.answer(Ask(ask.prompt, 160, ask.temperature, LESSON_OPENING, grammar))
            case "judge":
                return self._dismiss(facts["candidates"])
            case "read" | "appraise":
                raise UsageError(f"The local model is too small for this.\nName a capable one under [{ask.stage}].")
        return self._model.answer(Ask(ask.as_text(), 4096 if ask.stage == "build" else 1000, ask.temperature))

    def _plan(self, idea: Idea) -> str:
        if self._workspace.config.build.seat != "local":
            told = "\n".join([idea.problem, f"The design: {idea.title}. {idea.sketch}", "Rejected:", *idea.reasons])
            grammar = "root ::= " + " ".join(rf'"{label}: " [^\n]{{20,400}} "\n"' for label in PLAN_LABELS)
            prompt = prompts.render("plan", idea=keep_ends(told, self.prompt_chars))
            return self._model.answer(Ask(prompt, 450, grammar=grammar))
        instrument = survey.choose_instrument(idea, self._model, self._workspace.reporter)
        prompt = prompts.render("unusual", idea=idea)
        unusual = self._model.answer(Ask(prompt, 50, prefill="Unusual: It", grammar=r'root ::= " " [^\n.]{20,} "."'))
        return f"Claim: {one_line(' '.join(idea.reasons), 400)}\n{one_line(unusual)}\n{instrument.as_a_plan()}"

    def _dismiss(self, candidates: Sequence[Any]) -> str:
        """It is wrong too often to confirm a match."""
        for candidate in (each for each in candidates if each.is_strong):
            prompt = prompts.render("judge", rejection=candidate.standing.rejection, passage=candidate.passage)
            if self._model.answer(Ask(prompt, 2, grammar='root ::= "A" | "B" | "C"')) == "A":
                raise Fault("The local model can dismiss a match, and never confirms one.")
        return "different"
