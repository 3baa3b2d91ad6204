"""Claude Code with no tools, as a plain model. This is how a subscription can pay for distilling."""

import io
import tempfile
from pathlib import Path

from ghost_es.agents.runner import Agent, Task
from ghost_es.errors import Fault
from ghost_es.models import Ask, prompt_chars
from ghost_es.money.purse import OverCap, Purse


class ClaudeModel:
    steerable = False

    def __init__(self, agent: Agent, purse: Purse) -> None:
        self.prompt_chars = prompt_chars(agent.config.context_tokens)
        self._agent = agent
        self._purse = purse

    def prepare(self) -> None:
        self._agent.prepare()

    def answer(self, ask: Ask) -> str:
        with tempfile.TemporaryDirectory(prefix="ghost-es-") as folder:
            task = Task(ask.as_text(), Path(folder), self._purse, io.BytesIO(), with_tools=False)
            finished, story, gateway = session = self._agent.run(task)
        if story.answer:
            return story.answer
        if trouble := gateway and (gateway.relay.over_cap or gateway.relay.fault):
            raise trouble
        if finished.stopped == "asked":
            raise OverCap(f"claude was stopped at the cap, in the {ask.stage} stage.")
        if finished.stopped:
            raise Fault(f"claude gave no answer in {self._agent.config.timeout}.\nRaise timeout under [{ask.stage}].")
        raise self._agent.explain(session)
