"""The wiring: a home's config, turned into the parts that it names. Each is made, and imported, on first use."""

import sys
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ghost_es import config
from ghost_es.database import LogIsGone
from ghost_es.errors import UsageError
from ghost_es.events import SettingsChanged, Stage
from ghost_es.home import Home
from ghost_es.log import Log
from ghost_es.progress import Reporter

if TYPE_CHECKING:
    from structlog.typing import FilteringBoundLogger

    from ghost_es.agents.runner import Agent
    from ghost_es.models import Model
    from ghost_es.money.purse import Purse
    from ghost_es.sandbox.jail import Jail
    from ghost_es.seats import Seat
    from ghost_es.stores import Store
    from ghost_es.supplies.source import Repository
    from ghost_es.timers import Runner

STORES = {
    "builtin": ("builtin", "BuiltinStore"),
    "files": ("files", "FilesStore"),
    "qmd": ("qmd", "QmdStore"),
    "basic-memory": ("basic_memory", "BasicMemoryStore"),
    "command": ("command", "CommandStore"),
}


class App:
    def __init__(
        self, home: Home, reporter: Reporter | None = None, *, rehearsal: bool = False, verbose: bool = False
    ) -> None:
        """In a `rehearsal` the log is a copy in memory, so nothing is recorded."""
        if not home.config.is_file():
            raise UsageError(
                f"There is no ghost.toml in {home.root}.\n"
                "Make one with: ghost-es init PATH/TO/DOCS   (or name another home with --home DIR)"
            )
        self.home = home
        self.reporter = reporter or Reporter()
        self.rehearsal = rehearsal
        self._verbose = verbose
        self.config = config.load(home.config)
        self.settings = self.config.settings()
        self.sink = home.path(self.config.sink)
        self._agents: dict[config.Backend, Agent] = {}

    @cached_property
    def log(self) -> Log:
        if self.home.has_lost_its_log():
            raise LogIsGone(self.home.events)
        if not self.rehearsal:
            return Log(self.home.events)
        return Log(self.home.events).copy() if self.home.events.exists() else Log()

    @cached_property
    def logger(self) -> "FilteringBoundLogger":
        import structlog

        logger: FilteringBoundLogger = structlog.wrap_logger(
            structlog.PrintLogger(sys.stderr),
            wrapper_class=structlog.make_filtering_bound_logger("info" if self._verbose else "error"),
            processors=[structlog.processors.TimeStamper(fmt="iso"), structlog.processors.LogfmtRenderer()],
        )
        return logger

    def record_settings(self) -> None:
        if self.log.state.schedule.get().settings != self.settings:
            self.log.append(SettingsChanged(settings=self.settings))

    def purse(self, run: str, stage: Stage, *, shared_micros: int = 0, held_micros: int = 0) -> "Purse":
        from ghost_es.money.purse import Purse

        return Purse(
            self.log, self.settings, run=run, stage=stage, shared_micros=shared_micros, held_micros=held_micros
        )

    @cached_property
    def jail(self) -> "Jail":
        from ghost_es.credentials import secrets_folder
        from ghost_es.sandbox.jail import strongest_jail

        layers = map(self.home.path, self.config.layers)
        hidden = [Path.home(), self.home.root, self.sink, secrets_folder(), *layers, *self._key_files]
        return strongest_jail(self.config.build.sandbox, hidden=hidden)

    @cached_property
    def seat(self) -> "Seat":
        build = self.config.build
        if build.seat == "command":
            from ghost_es.seats.command import CommandSeat

            return CommandSeat(build, self.home, self.jail, self.config.prices)
        if build.seat == "local":
            from ghost_es.seats.local import LocalSeat

            return LocalSeat(self.model(build.as_a_model(), None), self.jail, self.reporter)
        if build.seat == "model":
            from ghost_es.seats.model import ModelSeat

            def model_for(purse: "Purse | None", timeout_s: int) -> "Model":
                wanted = replace(build.as_a_model(), timeout=f"{timeout_s}s")
                return self.model(wanted, purse or self.purse("unasked", "build"))

            return ModelSeat(build, model_for, self.jail, self.reporter)

        from ghost_es.seats.agent import AgentSeat

        return AgentSeat(self.agent(build))

    @cached_property
    def repository(self) -> "Repository | None":
        """The team's code. The local seat could make no use of it."""
        if not self.config.build.source or self.config.build.seat == "local":
            return None
        from ghost_es.supplies.source import Repository

        home = self.home
        private = [self.sink, home.config, home.events, home.ghosts, home.retired, home.lessons, *self._key_files]
        return Repository(home.path(self.config.build.source), home.snapshots, private)

    @property
    def _key_files(self) -> list[Path]:
        return [
            self.home.path(backend.api_key_file) for backend in self.config.backends.values() if backend.api_key_file
        ]

    def agent(self, backend: config.Backend) -> "Agent":
        from ghost_es.agents import claude, codex
        from ghost_es.agents.runner import Agent

        if backend not in self._agents:
            cli = claude if backend.kind == "claude" else codex
            self._agents[backend] = Agent(cli, backend, self.home, self.jail, self.config.prices, self.reporter)
        return self._agents[backend]

    def model(self, wanted: config.ModelConfig, purse: "Purse | None") -> "Model":
        """With no purse, only a model that costs nothing."""
        if wanted.provider == "command":
            from ghost_es.models.command import CommandModel

            return CommandModel(wanted, self.home)
        if wanted.provider == "local":
            from ghost_es.models.local import LocalModel

            return LocalModel(wanted, self.home, self.reporter)

        from ghost_es.models.anthropic import AnthropicModel
        from ghost_es.models.claude import ClaudeModel
        from ghost_es.models.http import Endpoint
        from ghost_es.models.openai import OpenAIModel
        from ghost_es.money.payer import Payer, costs_money

        payer = Payer(wanted, wanted.api, self.home, self.config.prices)
        if wanted.provider == "openai" and not costs_money(wanted, self.config):
            return OpenAIModel(Endpoint(wanted, payer, None), paid=False)
        if not purse:
            raise UsageError(
                f"{wanted.model_name} may cost money, and only a free model can be used here.\n"
                f'If its server is free, say so: [prices."{wanted.model_name}"] with input = 0 and output = 0.'
            )
        if wanted.provider == "claude":
            return ClaudeModel(self.agent(wanted), purse)
        endpoint = Endpoint(wanted, payer, purse)
        return OpenAIModel(endpoint, paid=True) if wanted.provider == "openai" else AnthropicModel(endpoint)

    @cached_property
    def store(self) -> "Store":
        module, name = STORES[self.config.recall.store]
        store: Store = getattr(import_module(f"ghost_es.stores.{module}"), name)(
            self.config.recall, self.home, self.sink
        )
        return store

    def runner(self, name: str) -> "Runner":
        from ghost_es.timers.job import Job

        runner: Runner = getattr(import_module(f"ghost_es.timers.{name}"), f"{name.title()}Runner")(
            Job(self.home, self.config)
        )
        return runner
