"""One run: one idea, one directory, one line of events."""

import hashlib
import shutil
import time
from pathlib import Path

from ghost_es.core.config import Backend, Config, ModelConfig
from ghost_es.core.events import File, Stage
from ghost_es.core.idea import Idea
from ghost_es.money.budget import Budget
from ghost_es.money.prices import Tariff, Usage, costs_money
from ghost_es.ports.models import CAPABLE_PROMPT_CHARS, prompt_chars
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
        self.directory: Path = workspace.home.ghosts / id
        self.free_bytes_at_first = shutil.disk_usage(workspace.home.root).free

    @property
    def idea(self) -> Idea:
        return self.state.ideas[self.key]

    @property
    def history(self) -> Key:
        return self.state.keys[self.key].as_of(self.id)

    def attachment_chars(self) -> int:
        """The document's share of a spec, which every call of a build repeats."""
        build = self.config.build
        if build.seat not in ("model", "claude", "codex"):
            return CAPABLE_PROMPT_CHARS
        payer = build.as_a_model() if build.seat == "model" else build
        reads = prompt_chars(payer.context_tokens) // (2 if build.seat == "model" else 1)
        return min(reads, affordable_chars(self.config, payer, self.budget("build"), 2 * reads) // 2)

    def budget(self, stage: Stage) -> Budget:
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

    def save_numbered(self, kind: str, text: str) -> File:
        return self.save(f"{kind}-{len(list(self.directory.glob(f'{kind}-*.txt'))) + 1}.txt", text)

    def save(self, name: str, content: str | bytes) -> File:
        write_atomically(self.directory / name, content)
        return self.home.file(self.directory / name)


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
