"""Claude Code or Codex as the builder."""

import time

from ghost_es.agents.runner import Agent, Task
from ghost_es.idea import Idea
from ghost_es.seats import Job
from ghost_es.seats.ending import blame_the_limits, blame_the_surroundings, require_experiment


class AgentSeat:
    trial_method = ""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def prepare(self) -> None:
        self._agent.prepare()

    def command_line(self) -> list[str]:
        return self._agent.command_line()

    def method(self, idea: Idea) -> str:
        return ""

    def build(self, job: Job) -> str:
        task = Task(job.spec, job.directory, job.purse, job.raw_log, with_tools=True, supplies=job.supplies)
        finished, story, gateway = session = self._agent.run(task)
        if gateway:
            blame_the_surroundings(gateway, job.directory, succeeded=story.finished and not story.error)
        silent_s = (time.monotonic() - story.heard_at) * story.awaits_the_model
        blame_the_limits(finished, self._agent.config.timeout, silent_s=silent_s)
        if finished.stopped:
            require_experiment(job.directory)
        elif not (gateway and gateway.relay.over_cap) and _is_not_the_builds_doing(story.error, story.finished):
            raise self._agent.explain(session)
        return "\n".join(story.transcript)


def _is_not_the_builds_doing(error: str, finished: bool) -> bool:
    """An answer that ran past its output limit is reported as an API error too, and would do so every time."""
    ran_on = "output token maximum" in error or "max_output_tokens" in error
    return not finished or (bool(error) and not ran_on)
