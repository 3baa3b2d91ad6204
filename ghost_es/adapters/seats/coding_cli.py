"""Claude Code or Codex as the builder."""

import time

from ghost_es.adapters.coding_clis.runner import CliTask, CodingCli
from ghost_es.adapters.seats.ending import blame_the_limits, blame_the_surroundings, require_experiment
from ghost_es.core.errors import ModelRefused
from ghost_es.core.idea import Idea
from ghost_es.ports.models import Models
from ghost_es.ports.sandbox import Sandbox
from ghost_es.ports.seats import BuildTask, Method, Seat
from ghost_es.storage.workspace import Workspace


class CodingCliSeat(Seat):
    trial_method = Method()

    def __init__(self, workspace: Workspace, sandbox: Sandbox, models: Models) -> None:
        self._cli = CodingCli(workspace, workspace.config.build, sandbox)

    def prepare(self) -> None:
        self._cli.prepare()

    def command_line(self) -> list[str]:
        return self._cli.command_line()

    def method(self, idea: Idea) -> Method:
        return Method()

    def build(self, task: BuildTask) -> str:
        asked = CliTask(task.spec, task.directory, task.budget, task.raw_log, with_tools=True, supplies=task.supplies)
        finished, heard, gateway = session = self._cli.run(asked)
        if gateway:
            blame_the_surroundings(gateway, task.directory, succeeded=heard.finished and not heard.error)
        elif heard.was_refused:
            raise ModelRefused
        silent_s = (time.monotonic() - heard.heard_at) * heard.awaits_the_model
        blame_the_limits(finished, self._cli.config.timeout, silent_s=silent_s)
        if finished.stopped:
            require_experiment(task.directory)
        elif not (gateway and gateway.relay.over_cap) and _is_not_the_builds_doing(heard.error, heard.finished):
            raise self._cli.explain(session)
        return "\n".join(heard.transcript)


def _is_not_the_builds_doing(error: str, finished: bool) -> bool:
    """An answer that ran past its output limit is reported as an API error too, and would do so every time."""
    ran_on = "output token maximum" in error or "max_output_tokens" in error
    return not finished or (bool(error) and not ran_on)
