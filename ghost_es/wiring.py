"""From the config to the parts that it names. This is the only place that names an adapter."""

import sys
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import UsageError
from ghost_es.core.progress import Reporter
from ghost_es.storage.credentials import load_network_variables
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

if TYPE_CHECKING:
    from ghost_es.money.budget import Budget
    from ghost_es.ports import Commands
    from ghost_es.ports.models import Embedder, Model
    from ghost_es.ports.sandbox import Sandbox
    from ghost_es.ports.seats import Seat
    from ghost_es.ports.stores import Store
    from ghost_es.ports.supplies import Supplier
    from ghost_es.ports.timers import Timer

# By kind and by its name in ghost.toml, where each is under adapters/. One is imported only when it is used.
ADAPTERS = {
    "seat": {
        "local": "seats.local:LocalSeat",
        "model": "seats.model:ModelSeat",
        "claude": "seats.coding_cli:CodingCliSeat",
        "codex": "seats.coding_cli:CodingCliSeat",
        "command": "seats.command:CommandSeat",
    },
    "provider": {
        "local": "models.local:LocalModel",
        "openai": "models.openai:OpenAIModel",
        "anthropic": "models.anthropic:AnthropicModel",
        "claude": "models.claude:ClaudeModel",
        "command": "models.command:CommandModel",
    },
    "sandbox": {
        "bubblewrap": "sandbox.bubblewrap:Bubblewrap",
        "landlock": "sandbox.landlock:Landlock",
        "seatbelt": "sandbox.seatbelt:Seatbelt",
        "none": "sandbox.none:NoSandbox",
    },
    "store": {
        "builtin": "stores.builtin:BuiltinStore",
        "files": "stores.files:FilesStore",
        "qmd": "stores.qmd:QmdStore",
        "basic-memory": "stores.basic_memory:BasicMemoryStore",
        "command": "stores.command:CommandStore",
    },
    "timer": {
        "systemd": "timers.systemd:SystemdTimer",
        "launchd": "timers.launchd:LaunchdTimer",
        "cron": "timers.cron:CronTimer",
        "external": "timers.external:ExternalTimer",
    },
    "fixed": {  # the config has no say in these
        "commands": "processes.user_command:UserCommands",
        "supplier": "supplies.supplier:CachingSupplier",
        "embedder": "models.embedder:embedder",
        "is downloaded": "models.weights:is_at_hand",
        "first working sandbox": "sandbox.runner:first_working",
        "best timer": "timers:best_timer",
        "find program": "processes.programs:find_program",
        "resolve command": "processes.programs:resolve",
        "check source": "supplies.source:check_source",
    },
}
STRONGEST_SANDBOX_FIRST = ("seatbelt",) if sys.platform == "darwin" else ("bubblewrap", "landlock")


def make(kind: str, name: str, *arguments: object) -> Any:
    module, _, maker = ADAPTERS[kind][name].partition(":")
    return getattr(import_module(f"ghost_es.adapters.{module}"), maker)(*arguments)


def open_home(
    home: Home, reporter: Reporter | None = None, *, dry_run: bool = False, verbose: bool = False
) -> Workspace:
    load_network_variables()
    workspace = Workspace(home, reporter, dry_run=dry_run, verbose=verbose)
    if workspace.config.recall.store not in ADAPTERS["store"]:
        names = " or ".join(f'"{name}"' for name in ADAPTERS["store"])
        raise UsageError(f"{home.config}: recall.store has a value that cannot be used.\nSet it to {names}.")
    return workspace


def strongest_sandbox(setting: str, *, hidden: Sequence[Path]) -> "Sandbox":
    names = STRONGEST_SANDBOX_FIRST if setting == "auto" else [setting]
    return cast("Sandbox", make("fixed", "first working sandbox", [make("sandbox", name) for name in names], hidden))


class Wiring:
    """Meets ports.Adapters, and ports.models.Models."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._config = workspace, workspace.config
        self.models = self

    @cached_property
    def seat(self) -> "Seat":
        return cast("Seat", make("seat", self._config.build.seat, self._workspace, self.sandbox, self.models))

    @cached_property
    def sandbox(self) -> "Sandbox":
        return strongest_sandbox(self._config.build.sandbox, hidden=self._workspace.private_paths())

    @cached_property
    def supplier(self) -> "Supplier":
        return cast("Supplier", make("fixed", "supplier", self._workspace))

    @cached_property
    def store(self) -> "Store":
        return cast("Store", make("store", self._config.recall.store, self._workspace))

    @cached_property
    def commands(self) -> "Commands":
        return cast("Commands", make("fixed", "commands", self._workspace.home))

    def timer(self, name: str) -> "Timer":
        return cast("Timer", make("timer", name, self._workspace))

    def get(self, config: ModelConfig, budget: "Budget | None") -> "Model":
        if not config.is_set:
            raise UsageError("No model is named to write or review.\nSet provider under [distil], and any [review].")
        return cast("Model", make("provider", config.provider, self._workspace, config, budget, lambda: self.sandbox))

    def is_downloaded(self, config: ModelConfig) -> bool:
        return config.provider != "local" or bool(
            make("fixed", "is downloaded", config.model_name, self._workspace.home)
        )

    def embedder(self, *, may_download: bool) -> "Embedder":
        return cast("Embedder", make("fixed", "embedder", self._workspace.reporter, may_download))
