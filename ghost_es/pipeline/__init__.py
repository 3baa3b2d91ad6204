"""The stages of a run, and what they share: one idea, one directory, one line of events."""

import hashlib
import shutil
import time

from ghost_es.core import events as e
from ghost_es.core.config import Backend, Config, ModelConfig
from ghost_es.core.idea import Idea
from ghost_es.core.text import printable
from ghost_es.money.budget import Budget
from ghost_es.money.prices import Tariff, Usage, costs_money
from ghost_es.ports.models import Ask, Models, without_reasoning
from ghost_es.projections.keys import Key
from ghost_es.storage import clock
from ghost_es.storage.files import write_atomically
from ghost_es.storage.log import Log
from ghost_es.storage.workspace import Workspace

LEAST_PROMPT_CHARS = 24_000
ONE_DRAFT = Usage(cache_write=60_000, output=4096)


class Run:
    def __init__(self, workspace: Workspace, id: str, key: str) -> None:
        self.workspace, self.id, self.key = workspace, id, key
        self.home, self.config, self.reporter = workspace.home, workspace.config, workspace.reporter
        self.log, self.state = workspace.log, workspace.state
        self.directory = workspace.home.ghosts / id
        self.workdir = self.directory / "build"  # where its seat works; a retry may go on from another run's build
        self.free_bytes_at_first = shutil.disk_usage(workspace.home.root).free

    @property
    def idea(self) -> Idea:
        return self.state.ideas[self.key]

    @property
    def history(self) -> Key:
        return self.state.keys[self.key].as_of(self.id)

    @property
    def plan(self) -> e.Plan:
        assert self.history.plan
        return self.history.plan

    @property
    def build(self) -> e.Build:
        assert self.history.build
        return self.history.build

    @property
    def evidence(self) -> e.Evidence:
        assert self.history.evidence
        return self.history.evidence

    def budget(self, stage: e.Stage) -> Budget:
        open_run = self.state.schedule.get().open_run
        shared = open_run.shared_micros if open_run and open_run.run == self.id else 0
        held = 0 if stage in ("distil", "review", "bug") else held_for_the_memory(self.workspace)
        return Budget(
            self.log,
            self.workspace.settings,
            run=self.id,
            stage=stage,
            shared_micros=shared,
            earlier_micros=self.unattended_micros() - self.state.spend.run_micros(self.id),
            held_micros=held,
        )

    def unattended_micros(self) -> int:
        """What the key has cost since a person last acted on it."""
        return sum(map(self.state.spend.run_micros, {self.id, *self.history.unattended_runs}))

    def text_if_kept(self, file: e.File | None) -> str:
        """Empty if there is none, or it is gone or changed."""
        return self.home.read(file) if file and self.home.is_as_logged(file) else ""

    def save_numbered(self, kind: str, text: str) -> e.File:
        return self.save(f"{kind}-{len(list(self.directory.glob(f'{kind}-*.txt'))) + 1}.txt", text)

    def save(self, name: str, content: str | bytes) -> e.File:
        write_atomically(self.directory / name, content)
        return self.home.file(self.directory / name)


class StageModel:
    """A model that is ready to be asked, under one stage's budget."""

    def __init__(self, workspace: Workspace, models: Models, config: ModelConfig, budget: Budget) -> None:
        self.workspace, self.config, self._budget = workspace, config, budget
        self.model = models.get(config, budget)
        self.model.prepare()

    def room_chars(self) -> int:
        return affordable_chars(self.workspace.config, self.config, self._budget, self.model.prompt_chars)

    def say(self, ask: Ask) -> str:
        return printable(without_reasoning(self.model.answer(ask)))


def affordable_chars(config: Config, backend: Backend, budget: Budget, wanted: int) -> int:
    """Less than is wanted, if so long a prompt could take half of what is left: the gateway reserves a token a byte."""
    if isinstance(backend, ModelConfig) and not costs_money(backend, config):
        return wanted
    worst = float(Tariff.of(backend, config.prices).micros(Usage(cache_write=wanted)))
    return min(wanted, max(int(wanted * budget.left_micros() / 2 / worst), LEAST_PROMPT_CHARS)) if worst else wanted


def held_for_the_memory(workspace: Workspace) -> int:
    """The worst case of one draft and one review, which in practice pays for three; but at most a third of the cap."""
    paid = (writer for writer in workspace.config.writers if costs_money(writer, workspace.config))
    worst = sum(Tariff.of(writer, workspace.config.prices).micros(ONE_DRAFT) for writer in paid)
    return min(int(worst), workspace.settings.run_cap_micros // 3)


def new_run_id(log: Log) -> str:
    """The day, so that ghosts sort by age, and the head of the chain, which never comes twice."""
    digest = hashlib.sha256(log.head()[1]).hexdigest()
    return f"{time.strftime('%Y%m%d', time.gmtime(clock.now()))}-{digest[:8]}"
