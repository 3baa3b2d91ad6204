"""From the config to the parts that it names. Only this file names an adapter, and each is imported when it is used."""

import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ghost_es.core.config import PROVIDERS, SEATS, STORES, ModelConfig
from ghost_es.core.errors import UsageError
from ghost_es.core.progress import Reporter
from ghost_es.core.text import one_line
from ghost_es.storage.credentials import load_network_variables
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

if TYPE_CHECKING:
    from ghost_es.adapters.github import GitHub
    from ghost_es.money.budget import Budget
    from ghost_es.ports import Commands, Store, Timer
    from ghost_es.ports.models import Embedder, Model
    from ghost_es.ports.sandbox import Sandbox, Supplier
    from ghost_es.ports.seats import Seat

Kind = Literal["seat", "provider", "store"]
BUILT_IN: dict[Kind, tuple[str, ...]] = {"seat": SEATS, "provider": PROVIDERS, "store": STORES}


def open_home(
    home: Home, reporter: Reporter | None = None, *, dry_run: bool = False, verbose: bool = False
) -> Workspace:
    load_network_variables()
    workspace = Workspace(home, reporter, dry_run=dry_run, verbose=verbose)
    config = workspace.config
    require_known("store", config.recall.store, f"{home.config}: recall.store")
    require_known("seat", config.build.seat or SEATS[0], f"{home.config}: build.seat")
    for table, backend in config.backends.items():
        if table != "build" or config.build.seat == "model":
            require_known("provider", backend.kind, f"{home.config}: {table}.provider")
    return workspace


class Wiring:
    """Meets ports.Adapters, and ports.models.Models."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._config = workspace, workspace.config
        self.models = self

    @cached_property
    def seat(self) -> "Seat":
        from ghost_es.adapters.seats import model, outside
        from ghost_es.prompts import render

        match self._config.build.seat:
            case "model":
                return model.ModelSeat(self._workspace, self.sandbox, self, render)
            case "command":
                return outside.CommandSeat(self._workspace, self.sandbox)
            case "claude" | "codex":
                return outside.CodingCliSeat(self._workspace, self._config.build, self.sandbox, render("role-builder"))
        seat: Seat = _plugin("seat", self._config.build.seat)(self._workspace, self.sandbox, self)
        return seat

    def get(self, config: ModelConfig, budget: "Budget") -> "Model":
        from ghost_es.adapters.models import LoggedModel

        return LoggedModel(self._provider(config, budget), config.identity, budget)

    def _provider(self, config: ModelConfig, budget: "Budget") -> "Model":
        match config.provider:
            case "":
                raise UsageError(
                    "No model is named to write or review.\nSet provider under [distil], and any [review]."
                )
            case "command":
                from ghost_es.adapters.models import CommandModel

                return CommandModel(self._workspace, config)
            case "anthropic" | "openai":
                from ghost_es.adapters.models.http import AnthropicModel, OpenAIModel

                return (OpenAIModel if config.api == "openai" else AnthropicModel)(self._workspace, config, budget)
            case "claude":
                from ghost_es.adapters.models.claude import ClaudeModel
                from ghost_es.prompts import render

                return ClaudeModel(self._workspace, config, budget, self.sandbox, render("role-writer"))
        model: Model = _plugin("provider", config.provider)(self._workspace, config, budget)
        return model

    def embedder(self, *, may_download: bool) -> "Embedder":
        from ghost_es.adapters.models.embedder import embedder

        return embedder(self._workspace.reporter, may_download)

    @cached_property
    def sandbox(self) -> "Sandbox":
        return strongest_sandbox(self._config.build.sandbox, hidden=self._workspace.private_paths())

    @cached_property
    def supplier(self) -> "Supplier":
        from ghost_es.adapters.supplies.supplier import CachingSupplier

        return CachingSupplier(self._workspace)

    @cached_property
    def store(self) -> "Store":
        from ghost_es.adapters import stores

        name = self._config.recall.store
        store: Store = (stores.BY_NAME.get(name) or _plugin("store", name))(self._workspace)
        return store

    @cached_property
    def commands(self) -> "Commands":
        from ghost_es.adapters.processes.programs import UserCommands

        return UserCommands(self._workspace.home)

    def timer(self, name: str) -> "Timer":
        from ghost_es.adapters import timers

        return timers.BY_NAME.get(name, timers.ExternalTimer)(self._workspace)


def strongest_sandbox(setting: str, *, hidden: Sequence[Path]) -> "Sandbox":
    from ghost_es.adapters import sandbox
    from ghost_es.adapters.sandbox import runner

    strongest_first = ["seatbelt"] if sys.platform == "darwin" else ["bubblewrap", "landlock"]
    names = strongest_first if setting == "auto" else [setting]
    return runner.first_working([sandbox.BY_NAME[name]() for name in names], hidden)


def require_known(kind: Kind, name: str, setting: str) -> None:
    if name not in BUILT_IN[kind] and name not in (plugins := _plugins(kind)):
        names = " or ".join(f'"{known}"' for known in (*BUILT_IN[kind], *sorted(plugins)))
        raise UsageError(f"{setting} has a value that cannot be used.\nSet it to {names}, or install its plugin.")


def _plugins(kind: Kind) -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {found.name: found for found in entry_points(group=f"ghost_es.{kind}s")}


def _plugin(kind: Kind, name: str) -> Any:
    require_known(kind, name, f"The {kind}")
    try:
        return _plugins(kind)[name].load()
    except Exception as error:  # a plugin is other people's code
        raise UsageError(
            f'The {kind} "{name}" cannot be loaded: {one_line(repr(error))}\nReinstall its plugin.'
        ) from None


def github(api_url: str, repository: str, token: str, reporter: Reporter) -> "GitHub":
    from ghost_es.adapters.github import GitHub

    return GitHub(api_url, repository, token, reporter)


def best_timer() -> str:
    from ghost_es.adapters import timers

    return timers.best_timer()


def find_program(name: str, home: Home) -> Path:
    from ghost_es.adapters.processes import programs

    return programs.find_program(name, home)


def resolve_command(command: Sequence[str], home: Home) -> list[str]:
    from ghost_es.adapters.processes import programs

    return programs.resolve(command, home)


def check_source(folder: Path) -> None:
    from ghost_es.adapters.supplies import source

    source.check_source(folder)
