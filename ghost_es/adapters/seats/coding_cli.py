"""Claude Code or Codex as the builder."""

import time

from ghost_es.adapters.coding_clis.runner import CliTask, CodingCli
from ghost_es.adapters.seats import blame_the_limits, blame_the_surroundings, require_experiment
from ghost_es.core.errors import ModelRefused
from ghost_es.ports.sandbox import Sandbox
from ghost_es.ports.seats import LAST_WORDS, BuildTask, Seat
from ghost_es.storage.workspace import Workspace


class CodingCliSeat(Seat):
    def __init__(self, workspace: Workspace, sandbox: Sandbox, role: str) -> None:
        self._cli = CodingCli(workspace, workspace.config.build, sandbox, role)

    def prepare(self) -> None:
        self._cli.prepare()

    def command_line(self) -> list[str]:
        return self._cli.command_line()

    def build(self, task: BuildTask) -> str:
        asked = CliTask(task.spec, task.directory, task.budget, task.raw_log, with_tools=True, supplies=task.supplies)
        finished, heard, calls = session = self._cli.run(asked)
        blame_the_surroundings(calls, task.directory, succeeded=heard.finished and not heard.error)
        if heard.was_refused and self._cli.payer.is_subscription:
            raise ModelRefused
        silent_s = time.monotonic() - heard.heard_at if heard.awaits_the_model else 0
        blame_the_limits(finished, self._cli.config.timeout, silent_s=silent_s)
        if finished.stopped:
            require_experiment(task.directory)
        elif not calls.over_cap and (not heard.finished or (heard.error and not heard.ran_out_of_output)):
            raise self._cli.explain(session)
        return "\n".join(heard.transcript).removesuffix(heard.answer) + LAST_WORDS + heard.answer
