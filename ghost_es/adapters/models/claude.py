"""Claude Code with no tools, as a plain model. This is how a subscription can pay for distilling."""

import io

from ghost_es.adapters.coding_clis.runner import CliTask, CodingCli
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import Fault, ModelRefused, OutOfRoom
from ghost_es.money.budget import Budget, OverCap
from ghost_es.ports.models import Ask, Model, prompt_chars
from ghost_es.ports.sandbox import Sandbox
from ghost_es.storage.scratch import scratch_folder
from ghost_es.storage.workspace import Workspace


class ClaudeModel(CodingCli, Model):
    def __init__(self, workspace: Workspace, config: ModelConfig, budget: Budget, sandbox: Sandbox, role: str) -> None:
        super().__init__(workspace, config, sandbox, role)
        self.prompt_chars = prompt_chars(config.context_tokens)
        self._budget = budget

    def starts_at_once(self) -> bool:
        return False

    def answer(self, ask: Ask) -> str:
        with scratch_folder() as folder:
            task = CliTask(ask.as_text(), folder, self._budget, io.BytesIO(), with_tools=False)
            finished, heard, calls = self.run(task)
        if heard.was_refused:
            raise ModelRefused
        if heard.answer:
            return heard.answer
        if trouble := calls.over_cap or calls.error:
            raise trouble
        if heard.ran_out_of_output:
            raise OutOfRoom("claude reached its output limit before it had answered.\nUse a model that thinks less.")
        if finished.stopped == "asked":
            raise OverCap(f"claude was stopped at the cap, in the {ask.stage} stage.")
        if finished.stopped:
            raise Fault(f"claude gave no answer in {self.config.timeout}.\nRaise timeout under [{self.payer.table}].")
        raise self.explain(finished, heard)
