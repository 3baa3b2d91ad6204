"""One run: one idea, one directory, one line of events."""

import hashlib
import time
from pathlib import Path

from ghost_es import clock
from ghost_es.app import App
from ghost_es.config import Backend, ModelConfig
from ghost_es.events import File, Stage
from ghost_es.files import write_atomically
from ghost_es.idea import Idea
from ghost_es.models import CAPABLE_PROMPT_CHARS, Model, prompt_chars
from ghost_es.money.payer import costs_money
from ghost_es.money.prices import Tariff, Usage
from ghost_es.money.purse import Purse
from ghost_es.projections.keys import Key

LEAST_PROMPT_CHARS = 24_000
ONE_DRAFT = Usage(cache_write=60_000, output=4096)


class Run:
    def __init__(self, app: App, id: str, key: str) -> None:
        self.app = app
        self.id = id
        self.key = key
        self.directory: Path = app.home.ghosts / id

    @property
    def idea(self) -> Idea:
        return self.app.log.state.ideas[self.key]

    @property
    def history(self) -> Key:
        return self.app.log.state.keys[self.key]

    def model(self, config: ModelConfig, stage: Stage) -> Model:
        model = self.app.model(config, self.purse(stage))
        model.prepare()
        return model

    def attachment_chars(self) -> int:
        """The document's share of a spec, which every call of a build repeats."""
        build = self.app.config.build
        if build.seat not in ("model", "claude", "codex"):
            return CAPABLE_PROMPT_CHARS
        payer = build.as_a_model() if build.seat == "model" else build
        reads = prompt_chars(payer.context_tokens) // (2 if build.seat == "model" else 1)
        return min(reads, affordable_chars(self.app, payer, self.purse("build"), 2 * reads) // 2)

    def purse(self, stage: Stage) -> Purse:
        open_run = self.app.log.state.schedule.get().open_run
        shared = open_run.shared_micros if open_run and open_run.run == self.id else 0
        held = 0 if stage in ("distil", "review") else held_for_the_memory(self.app)
        return self.app.purse(self.id, stage, shared_micros=shared, held_micros=held)

    def save(self, name: str, content: str | bytes) -> File:
        write_atomically(self.directory / name, content)
        return self.app.home.file(self.directory / name)


def affordable_chars(app: App, backend: Backend, purse: Purse, wanted: int) -> int:
    """Less than is wanted, if so long a prompt could take half of what is left: the gateway reserves a token a byte."""
    if isinstance(backend, ModelConfig) and not costs_money(backend, app.config):
        return wanted
    api = "openai" if backend.kind in ("openai", "codex") else "anthropic"
    worst = float(Tariff(backend.model_name, api, app.config.prices).micros(Usage(cache_write=wanted)))
    return min(wanted, max(int(wanted * purse.left_micros() / 2 / worst), LEAST_PROMPT_CHARS)) if worst else wanted


def held_for_the_memory(app: App) -> int:
    """The worst case of one draft and one review, which in practice pays for three; but at most a third of the cap."""
    paid = (writer for writer in app.config.writers if costs_money(writer, app.config))
    worst = sum(Tariff(writer.model_name, writer.api, app.config.prices).micros(ONE_DRAFT) for writer in paid)
    return min(int(worst), app.settings.run_cap_micros // 3)


def new_run_id(app: App) -> str:
    """The day, so that ghosts sort by age, and the head of the chain, which never comes twice."""
    digest = hashlib.sha256(app.log.head()[1]).hexdigest()
    return f"{time.strftime('%Y%m%d', time.gmtime(clock.now()))}-{digest[:8]}"
