"""One door for every provider, where calls are redacted and logged; and the provider that is the user's own program."""

from msgspec.structs import replace

from ghost_es.adapters.processes.programs import UserCommands, find_program
from ghost_es.core.config import ModelConfig
from ghost_es.core.text import redact
from ghost_es.money.budget import Budget
from ghost_es.ports.models import Ask, Model, Turn, prompt_chars
from ghost_es.storage.workspace import Workspace


class LoggedModel(Model):
    def __init__(self, model: Model, name: str, budget: Budget) -> None:
        self._model, self._name, self._budget = model, name, budget
        self.prompt_chars = model.prompt_chars

    def prepare(self) -> None:
        self._model.prepare()

    def starts_at_once(self) -> bool:
        return self._model.starts_at_once()

    def answer(self, ask: Ask) -> str:
        turns = tuple(Turn(turn.answer, redact(turn.reply)) for turn in ask.turns)
        ask = replace(ask, prompt=redact(ask.prompt), turns=turns)
        if self._model.logs_its_calls:
            return self._model.answer(ask)
        return self._budget.logged(self._name, ask.as_text(), lambda: self._model.answer(ask))


class CommandModel(Model):
    def __init__(self, workspace: Workspace, config: ModelConfig) -> None:
        self.prompt_chars = prompt_chars(config.context_tokens)
        self._config = config
        self._home = workspace.home

    def prepare(self) -> None:
        find_program(self._config.command[0], self._home)

    def answer(self, ask: Ask) -> str:
        config, table = self._config, "distil" if ask.stage == "consolidate" else ask.stage
        env = {"GHOST_STAGE": ask.stage}
        return UserCommands(self._home).run(config.command, table, timeout=config.timeout, stdin=ask.as_text(), env=env)
