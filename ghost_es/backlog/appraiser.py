"""A capable model says, once for each idea, whether it is a rejected design and how much building it would teach."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple, cast

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import events as e
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import AttemptFailed, Fault, GhostError, LogUnusable
from ghost_es.core.events import IdeaAppraised, IdeaKind
from ghost_es.core.idea import Idea
from ghost_es.core.text import one_line, redact
from ghost_es.decisions import queue
from ghost_es.intake.source import Source, Unreadable, as_text
from ghost_es.money.budget import Budget, OverCap
from ghost_es.money.prices import Tariff, Usage, costs_money
from ghost_es.ports.models import CHARS_A_TOKEN, Ask, Model, Models, without_reasoning
from ghost_es.storage import git
from ghost_es.storage.workspace import Workspace

BATCH_IDEAS, CALLS_A_ROUND, ASKS_AN_IDEA = 40, 10, 2
LIKELY_ANSWER_TOKENS, ROOMY_ANSWER_TOKENS = 25, 80  # for each idea
OVERHEAD_TOKENS = 2000  # what a request may be charged for beside its prompt
# What a field leaves unused goes to the next, so the two that tell most come last.
FIELD_CHARS = {"file": 35, "problem": 50, "chosen": 55, "title": 65, "design": 115, "against": 150}
SHOWN_IN_ORDER = ("file", "title", "design", "against", "chosen", "problem")
REASON_CHARS = 160
PROSE = (".md", ".mdx", ".rst", ".adoc", ".txt")
_KEY = "[0-9a-f]{16}"
_ANSWER = re.compile(
    rf"[\W\d]{{0,8}}?\b(?P<key>{_KEY})[^\w{{]{{1,8}}"
    r"(?:rejected[\s|:,*`]+(?:worth[\s:=]*)?(?P<worth>[0-9])(?:/9)?(?![\w/]|[.,-]\d)|(?P<kind>winner|other)\b)"
    r"(?P<reason>.*)",
    re.IGNORECASE,
)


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


def line_for(idea: Idea, code: str = "") -> str:
    """One line, in which the document's text can neither close its quotes nor name a key."""
    texts = {
        "file": idea.source[-FIELD_CHARS["file"] :],
        "title": idea.title,
        "design": idea.sketch.removeprefix(idea.title).lstrip(".: "),
        "against": " ".join(idea.reasons),
        "chosen": idea.chosen,
        "problem": idea.problem,
    }
    room = 0
    for name, chars in FIELD_CHARS.items():
        texts[name] = one_line(re.sub(_KEY, "…", one_line(texts[name], 2000), flags=re.IGNORECASE), room + chars)
        room += chars - len(texts[name])
    shown = {name: texts[name] for name in SHOWN_IN_ORDER if texts[name]} | ({"code": code} if code else {})
    return f"{idea.key} {json.dumps(shown, ensure_ascii=False, separators=(',', ':'))}"


def appraisals_in(answer: str, keys: Collection[str], appraiser: str) -> dict[str, IdeaAppraised]:
    """An idea that is given two different answers has none."""
    said: dict[str, list[IdeaAppraised]] = defaultdict(list)
    for line in without_reasoning(answer).split("\n"):
        if (found := _ANSWER.match(line.strip())) and (key := found["key"].lower()) in keys:
            kind, worth = cast(IdeaKind, (found["kind"] or "rejected").lower()), int(found["worth"] or 0)
            reason = one_line(redact(found["reason"]), REASON_CHARS).strip(" |:,.*`-–—")
            said[key].append(IdeaAppraised(key=key, kind=kind, worth=worth, reason=reason, appraiser=appraiser))
    return {key: given[0] for key, given in said.items() if len({(each.kind, each.worth) for each in given}) == 1}


class LivingCode:
    """Whether the files that a document names are in the source's HEAD."""

    def __init__(self, workspace: Workspace) -> None:
        self._home, paths = workspace.home, []
        if source := workspace.config.build.source:
            with suppress(git.GitFailed):  # the run says what is wrong with the source
                listed = git.ask(self._home.path(source), "ls-tree", "-r", "--name-only", "-z", "HEAD")
                paths = listed.decode(errors="replace").split("\0")
        self._names = {PurePosixPath(path).name for path in paths}
        self._suffixes = {PurePosixPath(path).suffix for path in paths}

    def named_in(self, document: str) -> str:
        """Empty if it names none. A file that has only moved still exists."""
        if not (self._names and document):
            return ""
        try:
            text = as_text(Source.load(self._home.path(document)).content)
        except Unreadable:
            return ""
        words = re.findall(r"([`/])([\w.-]{1,100}\.[a-z]{1,5})(?![\w(/-]|\.\w)", re.sub(r"https?://\S+", "", text))
        # In backticks alone, `order.total` is no file, so its suffix must be one that the source has.
        files = {name for before, name in words if before == "/" or PurePosixPath(name).suffix in self._suffixes}
        code = {name for name in files if not name.endswith(PROSE)}
        return f"{len(code & self._names)} of {len(code)} files exist" if code else ""
