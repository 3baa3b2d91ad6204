"""A capable model says, once for each idea, whether it is a rejected design and how much building it would teach."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.backlog.appraisal_text import LivingCode, appraisals_in, line_for
from ghost_es.core import events as e
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import AttemptFailed, Fault, GhostError, LogUnusable
from ghost_es.core.idea import Idea
from ghost_es.core.text import one_line, redact
from ghost_es.decisions import queue
from ghost_es.money.budget import Budget, OverCap
from ghost_es.money.prices import Tariff, Usage, costs_money
from ghost_es.ports.models import CHARS_A_TOKEN, Ask, Model, Models
from ghost_es.storage.workspace import Workspace

BATCH_IDEAS, CALLS_A_ROUND, ASKS_AN_IDEA = 40, 10, 2
LIKELY_ANSWER_TOKENS, ROOMY_ANSWER_TOKENS = 25, 80  # for each idea
OVERHEAD_TOKENS = 2000  # what a request may be charged for beside its prompt


class Round(NamedTuple):
    appraised: int = 0
    left: int = 0  # still to be asked about
    failure: str = ""

    @property
    def will_go_on(self) -> bool:
        return bool(self.appraised and self.left and not self.failure)


class Appraiser:
    def __init__(self, workspace: Workspace, models: Models, config: ModelConfig, *, again: bool = False) -> None:
        """With `again`, the ideas that this appraiser has failed on twice are asked about too."""
        self._workspace, self._log, self._models, self._config = workspace, workspace.log, models, config
        with self._log.snapshot() as state:
            entries = queue.unappraised(state, workspace.config)
        self._asks = {each.key.key: 0 if again else each.appraised.missed_by.count(config.identity) for each in entries}
        self.waiting = [each.idea for each in entries if self._asks[each.key.key] < ASKS_AN_IDEA]
        self._code_named_in = cache(LivingCode(workspace).named_in) if self.waiting else str

    def likely_calls(self) -> list[Usage]:
        batches = (self.waiting[at : at + BATCH_IDEAS] for at in range(0, len(self.waiting), BATCH_IDEAS))
        return [
            Usage(len(self._ask(each).prompt) // CHARS_A_TOKEN, LIKELY_ANSWER_TOKENS * len(each)) for each in batches
        ]

    def round(self, month_cap_micros: int) -> Round:
        """A few calls, under one run's cap. A call that does not fit ends the round, and pauses nothing."""
        appraised, failure, head = 0, "", self._log.head()
        try:
            with self._workspace.reporter.bar("Appraising ideas") as advance:
                total = len(self.waiting)
                for answered in self._calls(month_cap_micros):
                    appraised += answered
                    advance(total - len(self.waiting), total)
        except OverCap:
            pass
        except LogUnusable:
            raise
        except GhostError as fault:
            failure = one_line(redact(str(fault)), 500)
        earlier = self._log.state.appraisals.progress()
        if failure or self._log.head() != head or (not self.waiting and (earlier.left or earlier.failure)):
            self._log.append(e.AppraisingStopped(left=len(self.waiting), failure=failure))
        return Round(appraised, len(self.waiting), failure)

    def _calls(self, month_cap_micros: int) -> Iterator[int]:
        if not self.waiting:
            return
        settings = replace(self._workspace.settings, month_cap_micros=month_cap_micros)
        name = f"appraise-{self._log.head()[0]}"
        budget = Budget(self._log, settings, run=name, stage="appraise", refusal_pauses=False)
        model = self._models.get(self._config, budget)
        model.prepare()
        for _ in range(CALLS_A_ROUND):
            if self._log.state.spend.cap_reached() or not (batch := self._next_batch(model, budget)):
                return
            yield self._appraise(batch, model, budget)

    def _next_batch(self, model: Model, budget: Budget) -> list[Idea]:
        """As many as the model can read, and the caps can pay for with room for the whole answer."""
        batch = self.waiting[:BATCH_IDEAS]
        while batch:
            prompt = self._ask(batch).prompt
            worst = Usage(len(prompt.encode()) + OVERHEAD_TOKENS, ROOMY_ANSWER_TOKENS * len(batch))
            if (len(prompt) <= model.prompt_chars or len(batch) == 1) and self._can_pay(worst, budget):
                break
            batch = batch[: len(batch) * 2 // 3]
        return batch

    def _can_pay(self, usage: Usage, budget: Budget) -> bool:
        config = self._workspace.config
        if not costs_money(self._config, config):
            return True
        return Tariff.of(self._config, config.prices).micros(usage) <= budget.left_micros(less_reserved=True)

    def _ask(self, batch: list[Idea]) -> Ask:
        lines = [line_for(idea, self._code_named_in(idea.source)) for idea in batch]
        return prompts.ask("appraise", "appraise", lines=lines, has_source=bool(self._workspace.config.build.source))

    def _appraise(self, batch: list[Idea], model: Model, budget: Budget) -> int:
        earlier_bills, is_a_first_ask = len(budget.bills), not self._asks[batch[0].key]
        try:
            answer = model.answer(self._ask(batch))
        except GhostError as fault:
            # An appraiser that is merely down, and charged nothing, has not been asked.
            if isinstance(fault, AttemptFailed) or any(bill.micros for bill in budget.bills[earlier_bills:]):
                self._record(batch, {})
            raise
        found = appraisals_in(answer, {idea.key for idea in batch}, self._config.identity)
        self._record(batch, found)
        if not found and (is_a_first_ask or len(batch) == BATCH_IDEAS):  # the next batch would fare no better
            raise Fault(f'The answer had no line such as "KEY rejected 7". It began: {one_line(answer, 100)}')
        return len(found)

    def _record(self, batch: list[Idea], found: dict[str, e.IdeaAppraised]) -> None:
        with self._log.transaction() as state:
            for idea in batch:
                key = state.keys.last_heir(state.keys[idea.key]).key  # it may have been edited meanwhile
                missed = e.AppraisalMissed(key=key, appraiser=self._config.identity)
                self._log.append(replace(found[idea.key], key=key) if idea.key in found else missed)
                self._asks[idea.key] += 1
        once_more = [idea for idea in batch if idea.key not in found and self._asks[idea.key] < ASKS_AN_IDEA]
        self.waiting = self.waiting[len(batch) :] + once_more
