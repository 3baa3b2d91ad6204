"""The user's own program: the prompt on stdin, Markdown on stdout."""

from collections.abc import Callable

from ghost_es.adapters.processes.programs import find_program
from ghost_es.adapters.processes.user_command import UserCommands
from ghost_es.core.config import ModelConfig
from ghost_es.money.budget import Budget
from ghost_es.ports.models import Ask, Model, prompt_chars
from ghost_es.ports.sandbox import Sandbox
from ghost_es.storage.workspace import Workspace


class CommandModel(Model):
    steerable = False

    def __init__(
        self, workspace: Workspace, config: ModelConfig, budget: Budget | None, sandbox: Callable[[], Sandbox]
    ) -> None:
        self.prompt_chars = prompt_chars(config.context_tokens)
        self._config = config
        self._home = workspace.home

    def prepare(self) -> None:
        find_program(self._config.command[0], self._home)

    def answer(self, ask: Ask) -> str:
        config, table = self._config, "distil" if ask.stage == "consolidate" else ask.stage
        env = {"GHOST_STAGE": ask.stage}
        return UserCommands(self._home).run(config.command, table, timeout=config.timeout, stdin=ask.as_text(), env=env)
