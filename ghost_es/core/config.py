"""ghost.toml: its shape, its defaults, and what is said when it is wrong."""

import hashlib
import re
from datetime import date
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from ghost_es.core.errors import UsageError
from ghost_es.core.events import Settings

DEMONSTRATION = "local"  # the seat and provider that `try` uses, and that no tick may
# Stored fingerprints know "the default" by these names. Never change one: that would stop timers and reopen declines.
FIRST_DEFAULT_MODELS = {
    DEMONSTRATION: "HuggingFaceTB/SmolLM3-3B",
    "anthropic": "claude-sonnet-4-6",
    "claude": "claude-sonnet-4-6",
    "openai": "gpt-5.5",
    "codex": "gpt-5.5",
    "codex by subscription": "gpt-6.1-sol",  # ChatGPT sign-in does not offer the other
}
DEFAULT_MODELS = FIRST_DEFAULT_MODELS | {"anthropic": "claude-sonnet-5-6", "claude": "claude-sonnet-5-6"}
CLIS = ("claude", "codex")
SEATS = ("model", *CLIS, "command")
PROVIDERS = ("anthropic", "openai", "claude", "command")
STORES = ("builtin", "files", "qmd", "basic-memory", "command")
Runner = Literal["systemd", "launchd", "cron", "external"]
BUILDER_CONTEXT_TOKENS = 32_768  # assumed of a server of one's own: a build does not fit in much less
MAX_USD = 1e9
SYNTHETIC = "synthetic"
SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}

Api = Literal["anthropic", "openai"]
Name = Annotated[str, Meta(pattern=r"^[\w.-]*$")]  # one of ours or a plugin's; empty until the user gives one
Registry = Literal["pypi", "npm"]
Action = Literal["warn", "escalate", "block"]
Payer = Literal["api_key", "subscription"]
Dollars = Annotated[float, Meta(ge=0, le=MAX_USD)]
Text = Annotated[str, Meta(pattern=r"^[^\x00]+$")]
Duration = Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,5}[smhdw]$")]
Url = Annotated[str, Meta(pattern=r"^https?://[^\s/]+\S*$")]


class ConfigTable(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Caps(ConfigTable, frozen=True, kw_only=True):
    run_usd: Dollars = 2.0
    month_usd: Dollars = 25.0


class Price(ConfigTable, frozen=True, kw_only=True):
    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class Backend(ConfigTable, frozen=True, kw_only=True):
    """What a seat and a provider have in common."""

    command: tuple[Text, ...] = ()
    model: Text | None = None
    base_url: Url | None = None
    payer: Payer | None = None
    api_key_env: Text | None = None
    api_key_file: Text | None = None
    timeout: Duration = "20m"
    context_tokens: Annotated[int, Meta(ge=2048)] | None = None
    output_tokens: Annotated[int, Meta(ge=256)] | None = None

    @property
    def kind(self) -> str:
        raise NotImplementedError

    @property
    def is_set(self) -> bool:
        """No seat or provider is chosen for the user."""
        return bool(self.kind)

    @property
    def is_a_demonstration(self) -> bool:
        return self.kind == DEMONSTRATION

    @property
    def model_name(self) -> str:
        return self._model_among(DEFAULT_MODELS)

    @property
    def names_a_key(self) -> bool:
        return bool(self.api_key_env or self.api_key_file)

    @property
    def identity(self) -> str:
        """Who does the work today."""
        return self._identity_with(self.model_name)

    @property
    def choice(self) -> str:
        """What the user chose, which stays the same when a release changes the default model."""
        return self._identity_with(self._model_among(FIRST_DEFAULT_MODELS))

    def _model_among(self, defaults: dict[str, str]) -> str:
        return self.model or defaults.get(f"{self.kind} by {self.payer}") or defaults.get(self.kind, self.kind)

    def _identity_with(self, model: str) -> str:
        if self.kind == "command":
            return f"command:{self.command[0].rpartition('/')[2]}#{fingerprint(self.command, self.model)[:6]}"
        return f"{self.kind}:{model}" if self.is_set else "none"

    def __post_init__(self) -> None:
        if self.kind == "command" and not self.command:
            raise ValueError('"command" needs a command, such as command = ["./my-script"]')
        if self.command and self.kind in ("", "model", "anthropic", "openai", DEMONSTRATION):
            raise ValueError('command is set but would not be used; make the seat or provider "command"')
        if self.payer == "subscription" and self.kind not in CLIS:
            raise ValueError('only "claude" and "codex" can be paid for by a subscription')
        if self.api_key_env and not re.fullmatch(r"[A-Za-z_]\w{0,39}", self.api_key_env):
            raise ValueError('api_key_env takes the name of a variable, such as "MY_KEY", and not the key itself')
        if self.api_key_env and self.api_key_file:
            raise ValueError("api_key_env and api_key_file are both set; keep one")
        if self.kind == "openai" and not (self.model if self.base_url else self.names_a_key):
            raise ValueError('a server needs both model and base_url, such as "http://localhost:11434/v1"')


class BuildConfig(Backend, frozen=True, kw_only=True):
    seat: Name = ""
    provider: Name = ""
    max_steps: Annotated[int, Meta(ge=1, le=1000)] = 50
    source: Text | None = None
    packages: tuple[Registry, ...] = ()
    api: Api | None = None
    sandbox: Literal["auto", "bubblewrap", "landlock", "seatbelt", "none"] = "auto"
    readable: tuple[Text, ...] = ()

    def __post_init__(self) -> None:
        if self.provider and self.seat != "model":
            raise ValueError('provider is only for seat = "model"')
        if self.base_url and self.is_a_demonstration:
            raise ValueError('base_url is for a server, which needs seat = "model" and provider = "openai"')
        if self.seat == "model":
            self.as_a_model()  # which has its own checks
        super().__post_init__()
        if self.api and self.seat != "command":
            raise ValueError('api is only for seat = "command"')

    @property
    def kind(self) -> str:
        return self.provider if self.seat == "model" else self.seat

    def _identity_with(self, model: str) -> str:
        return ("model:" if self.seat == "model" else "") + super()._identity_with(model)

    @property
    def offer(self) -> str:
        """What an idea is offered. A decline or a plan holds until this changes."""
        extras = (self.source, sorted(set(self.packages)))
        return self.choice + (f"+{fingerprint(extras)[:6]}" if any(extras) else "")

    def as_a_model(self) -> "ModelConfig":
        """The seat's model, to be asked directly."""
        shared = {name: getattr(self, name) for name in Backend.__struct_fields__}
        if self.seat == "claude":
            return ModelConfig(provider=self.seat, **shared)
        if self.kind in (DEMONSTRATION, "openai") and not self.names_a_key:
            shared["context_tokens"] = self.context_tokens or BUILDER_CONTEXT_TOKENS
        return ModelConfig(provider=self.provider, **shared)


class ModelConfig(Backend, frozen=True, kw_only=True):
    provider: Name = ""

    def __post_init__(self) -> None:
        if self.base_url and (self.is_a_demonstration or not self.is_set):
            raise ValueError('base_url is set but would not be used; add provider = "openai"')
        super().__post_init__()

    @property
    def kind(self) -> str:
        return self.provider

    @property
    def api(self) -> Api:
        """Whose prices and protocol a hosted provider has."""
        return "openai" if self.provider == "openai" else "anthropic"


class RecallConfig(ConfigTable, frozen=True, kw_only=True):
    store: Name = "builtin"
    name: Annotated[str, Meta(pattern=r"^\w[\w-]*$")] = "ghosts"  # of the sink's collection or project
    command: tuple[Text, ...] = ()
    ingest: tuple[Text, ...] = ()
    recall: tuple[Text, ...] = ()
    timeout: Duration = "2m"
    other_layers: bool = True


class TimerConfig(ConfigTable, frozen=True, kw_only=True):
    runner: Runner = "external"


class Hooks(ConfigTable, frozen=True, kw_only=True):
    emitted: tuple[Text, ...] = ()
    attention: tuple[Text, ...] = ()
    timeout: Duration = "1m"


class CheckPolicy(ConfigTable, frozen=True, kw_only=True):
    """What a confirmed match leads to, by the rejection's authority."""

    human: Action = "escalate"
    invariant: Action = "escalate"
    council: Action = "warn"


class Config(ConfigTable, frozen=True, kw_only=True):
    corpus: tuple[Text, ...] = ("docs",)
    exclude: tuple[Text, ...] = ()
    sink: Text = "memory/synthetic"
    cadence: Duration = "3d"
    salvage: bool = False
    order: Literal["worth", "oldest", "newest"] = "worth"
    since: date | None = None
    context: tuple[Text, ...] = ()
    consolidate: bool = False
    retire_faded: bool = False
    share_bugs: bool = False
    layers: dict[Text, Text] = field(default_factory=lambda: {"memory/synthetic": SYNTHETIC})
    budget: Caps = field(default_factory=Caps)
    build: BuildConfig = field(default_factory=BuildConfig)
    expand: ModelConfig = field(default_factory=ModelConfig)
    distil: ModelConfig = field(default_factory=ModelConfig)
    review: ModelConfig | None = None
    read: ModelConfig | None = None
    appraise: ModelConfig | None = None
    judge: ModelConfig | None = None
    recall: RecallConfig = field(default_factory=RecallConfig)
    timer: TimerConfig = field(default_factory=TimerConfig)
    hooks: Hooks = field(default_factory=Hooks)
    policy: CheckPolicy = field(default_factory=CheckPolicy)
    prices: dict[Text, Price] = field(default_factory=dict)

    @property
    def backends(self) -> dict[str, Backend]:
        """By the name of its table."""
        names = ("build", "expand", "distil", "review", "read", "appraise", "judge")
        tables = {name: getattr(self, name) for name in names}
        return {name: backend for name, backend in tables.items() if backend and backend.is_set}

    @property
    def reviewer(self) -> ModelConfig | None:
        """A command or a plugin may not have been written to review."""
        return self.review or (self.distil if self.distil.provider in ("anthropic", "claude", "openai") else None)

    @property
    def appraiser(self) -> ModelConfig | None:
        """A command or a plugin may not have been written to appraise. An empty table turns appraisal off."""
        if self.appraise:
            return self.appraise if self.appraise.is_set else None
        return self.expand if self.expand.provider in ("anthropic", "claude", "openai") else None

    @property
    def reader(self) -> ModelConfig:
        if not (reader := self.read or self.expand).is_set:
            raise UsageError("No model is named to read documents.\nSet provider under [read] in ghost.toml.")
        return reader

    @property
    def writers(self) -> list[ModelConfig]:
        """Who turns a finished build into a memory."""
        return [self.distil, *filter(None, [self.reviewer])]

    def may_cost(self, model: ModelConfig) -> bool:
        if model.provider == "openai":
            price = self.prices.get(model.model_name)
            return bool(price.input or price.output) if price else model.names_a_key
        return model.provider in ("anthropic", "claude") or (model.provider not in PROVIDERS and model.names_a_key)

    @property
    def seat_may_cost(self) -> bool:
        """Nobody knows what a command costs until it says so."""
        if self.build.seat == "model":
            return self.build.kind == "command" or self.may_cost(self.build.as_a_model())
        return self.build.seat in SEATS or self.build.names_a_key

    @property
    def paid(self) -> bool:
        """Whether a run may cost money."""
        return self.seat_may_cost or any(map(self.may_cost, (self.expand, *self.writers)))

    def settings(self) -> Settings:
        """The part that the log keeps, so that any past status can be told from the log alone."""
        store = self.recall
        storage = fingerprint(
            self.sink, self.layers, store.store, store.name, store.command, store.ingest, store.recall
        )
        seat = (self.build.choice, self.build.base_url)
        payer = (self.build.payer or "api_key", self.build.api, self.build.api_key_env, self.build.api_key_file)
        return Settings(
            cadence_s=seconds(self.cadence),
            run_cap_micros=micros(self.budget.run_usd),
            month_cap_micros=micros(self.budget.month_usd),
            gates={
                "inspect": storage,
                "provenance": storage,
                "executor": fingerprint(seat, payer, self.build.sandbox, self.build.readable, self.timer),
                "score": fingerprint(seat, self.distil.choice, self.distil.base_url),
                "timer": fingerprint(self.timer),
            },
            announces_memories=bool(self.hooks.emitted),
        )


def seconds(duration: str) -> int:
    number, unit = re.findall(r"\d+|\w", duration)
    return int(number) * SECONDS_IN[unit]


def micros(usd: float) -> int:
    return round(usd * 1_000_000)


def is_loopback(url: str) -> bool:
    return re.match(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/|$)", url) is not None


def fingerprint(*settings: object) -> str:
    return hashlib.sha256(msgspec.json.encode(settings, order="sorted")).hexdigest()[:16]
