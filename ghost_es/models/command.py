"""The user's own program: the prompt on stdin, Markdown on stdout."""

from ghost_es.config import ModelConfig
from ghost_es.home import Home
from ghost_es.models import Ask, prompt_chars
from ghost_es.programs import find_program
from ghost_es.trusted import run_trusted


class CommandModel:
    steerable = False

    def __init__(self, config: ModelConfig, home: Home) -> None:
        self.prompt_chars = prompt_chars(config.context_tokens)
        self._config = config
        self._home = home

    def prepare(self) -> None:
        find_program(self._config.command[0], self._home)

    def answer(self, ask: Ask) -> str:
        config, table = self._config, "distil" if ask.stage == "consolidate" else ask.stage
        env = {"GHOST_STAGE": ask.stage}
        return run_trusted(config.command, self._home, table, timeout=config.timeout, stdin=ask.as_text(), env=env)
