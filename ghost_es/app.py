"""The wiring: a home's config, turned into the parts that it names. Each is made, and imported, on first use."""

import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ghost_es import config
from ghost_es.errors import UsageError
from ghost_es.events import SettingsChanged
from ghost_es.home import Home
from ghost_es.log import Log
from ghost_es.progress import Reporter

if TYPE_CHECKING:
    from structlog.typing import FilteringBoundLogger

    from ghost_es.memory import Store
    from ghost_es.models import Model
    from ghost_es.sandbox.jail import Jail
    from ghost_es.seats import Seat
    from ghost_es.timers import Runner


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
        self._models: dict[config.ModelConfig, Model] = {}

    @cached_property
    def log(self) -> Log:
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

    @cached_property
    def jail(self) -> "Jail":
        from ghost_es.sandbox.jail import strongest_jail

        layers = [self.home.path(rule) for rule in self.config.layers]
        return strongest_jail(self.config.build.sandbox, hidden=[Path.home(), self.home.root, self.sink, *layers])

    @cached_property
    def seat(self) -> "Seat":
        build = self.config.build
        if build.seat == "command":
            from ghost_es.seats.command import CommandSeat

            return CommandSeat(build, self.home, self.jail)

        from ghost_es.seats.local import LocalSeat

        model = config.ModelConfig(
            provider="openai" if build.base_url else "local",
            model=build.model,
            base_url=build.base_url,
            api_key_env=build.api_key_env,
            api_key_file=build.api_key_file,
            timeout=build.timeout,
        )
        return LocalSeat(self.model(model), self.jail, self.reporter)

    def model(self, wanted: config.ModelConfig) -> "Model":
        if wanted not in self._models:
            self._models[wanted] = self._make_model(wanted)
        return self._models[wanted]

    def _make_model(self, wanted: config.ModelConfig) -> "Model":
        match wanted.provider:
            case "command":
                from ghost_es.models.command import CommandModel

                return CommandModel(wanted, self.home)
            case "openai":
                from ghost_es.models.openai import OpenAIModel

                return OpenAIModel(wanted, self.home, self.config.prices)
            case "local":
                from ghost_es.models.local import LocalModel

                return LocalModel(wanted, self.home, self.reporter)

    @cached_property
    def store(self) -> "Store":
        from ghost_es.memory.builtin import BuiltinStore

        return BuiltinStore(self.sink, self.home.cache / "recall.db")

    @cached_property
    def runner(self) -> "Runner":
        from ghost_es.timers.external import ExternalRunner

        return ExternalRunner(self.home)
