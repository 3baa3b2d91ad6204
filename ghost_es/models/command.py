"""The user's own program: the prompt on stdin, Markdown on stdout."""

import os
import tempfile

from ghost_es.config import ModelConfig, seconds
from ghost_es.errors import Fault
from ghost_es.home import Home
from ghost_es.models import Ask
from ghost_es.programs import find_program
from ghost_es.sandbox.process import supervise
from ghost_es.text import one_line

MAX_ANSWER_BYTES = 1 << 20


class CommandModel:
    prompt_chars = 60_000

    def __init__(self, config: ModelConfig, home: Home) -> None:
        self._config = config
        self._home = home

    def prepare(self) -> None:
        find_program(self._config.command[0], self._home)

    def answer(self, ask: Ask) -> str:
        name, *arguments = self._config.command
        with tempfile.TemporaryFile() as prompt, tempfile.TemporaryFile() as errors:
            prompt.write(ask.prompt.encode(errors="replace"))
            prompt.seek(0)
            finished = supervise(
                [str(find_program(name, self._home)), *arguments],
                cwd=self._home.root,
                env={**os.environ, "GHOST_STAGE": ask.stage},
                stdin=prompt,
                stderr=errors,
                timeout_s=seconds(self._config.timeout),
                max_output_bytes=MAX_ANSWER_BYTES,
            )
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - 2000))
            said = one_line(errors.read().decode(errors="replace").strip().rpartition("\n")[2])
        if finished.stopped == "timeout":
            raise Fault(
                f"The {ask.stage} command ({name}) gave no answer in {self._config.timeout}.\n"
                f"Check it, or raise timeout under [{ask.stage}]."
            )
        if finished.code and not finished.stopped:
            raise Fault(
                f"The {ask.stage} command ({name}) exited with code {finished.code}{f': {said}' if said else '.'}\n"
                f"Check command under [{ask.stage}]."
            )
        return finished.text
