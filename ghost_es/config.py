"""ghost.toml: its shape, its defaults, and what is said when it is wrong."""

import hashlib
import re
import tomllib
from datetime import date
from pathlib import Path, PurePath
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from ghost_es.errors import UsageError
from ghost_es.events import Settings

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
SYNTHETIC = "synthetic"
SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}

Dollars = Annotated[float, Meta(ge=0, le=1e9)]
Text = Annotated[str, Meta(pattern=r"^[^\x00]+$")]
Duration = Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,5}[smhdw]$")]
Url = Annotated[str, Meta(pattern=r"^https?://[^\s/]+\S*$")]


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Budget(Section, frozen=True, kw_only=True):
    run_usd: Dollars = 2.0
    month_usd: Dollars = 25.0


class Price(Section, frozen=True, kw_only=True):
    input: Dollars
    output: Dollars
    cache_read: Dollars = 0
    cache_write: Dollars = 0


class Backend(Section, frozen=True, kw_only=True):
    """What a seat and a provider have in common."""

    command: tuple[str, ...] = ()
    model: Text | None = None
    base_url: Url | None = None
    api_key_env: Text | None = None
    api_key_file: Text | None = None
    timeout: Duration = "20m"

    def _identify(self, kind: str) -> str:
        if kind == "command":
            return f"command:{PurePath(self.command[0]).name}#{fingerprint(self.command, self.model)[:6]}"
        return f"{kind}:{self.model or DEFAULT_MODEL}"

    def _require(self, setting: str, kind: str) -> None:
        if kind == "command" and not self.command:
            raise ValueError(f'{setting} = "command" needs a command, such as command = ["./my-script"]')
        if kind != "command" and self.command:
            raise ValueError(f'command is set but would not be used; add {setting} = "command"')
        if (kind == "openai" or self.base_url) and not (self.base_url and self.model):
            raise ValueError('a server needs both model and base_url, such as "http://localhost:11434/v1"')


class BuildConfig(Backend, frozen=True, kw_only=True):
    seat: Literal["local", "command"] = "local"
    sandbox: Literal["auto", "bubblewrap", "landlock", "none"] = "auto"
    readable: tuple[Text, ...] = ()

    def __post_init__(self) -> None:
        self._require("seat", self.seat)

    @property
    def identity(self) -> str:
        return self._identify(self.seat)

    @property
    def paid(self) -> bool:
        """Nobody knows what a command costs until it says so."""
        return self.seat == "command"


class ModelConfig(Backend, frozen=True, kw_only=True):
    provider: Literal["local", "openai", "command"] = "local"

    def __post_init__(self) -> None:
        self._require("provider", self.provider)
        if self.provider == "local" and self.base_url:
            raise ValueError('base_url is set but would not be used; add provider = "openai"')

    @property
    def identity(self) -> str:
        return self._identify(self.provider)


class Recall(Section, frozen=True, kw_only=True):
    store: Literal["builtin"] = "builtin"


class Timer(Section, frozen=True, kw_only=True):
    runner: Literal["external"] = "external"


class Config(Section, frozen=True, kw_only=True):
    corpus: tuple[Text, ...] = ("docs",)
    exclude: tuple[Text, ...] = ()
    sink: Text = "memory/synthetic"
    cadence: Duration = "3d"
    salvage: bool = False
    order: Literal["oldest", "newest"] = "oldest"
    since: date | None = None
    context: tuple[Text, ...] = ()
    layers: dict[Text, Text] = field(default_factory=lambda: {"memory/synthetic": SYNTHETIC})
    budget: Budget = field(default_factory=Budget)
    build: BuildConfig = field(default_factory=BuildConfig)
    expand: ModelConfig = field(default_factory=ModelConfig)
    distil: ModelConfig = field(default_factory=ModelConfig)
    judge: ModelConfig = field(default_factory=ModelConfig)
    recall: Recall = field(default_factory=Recall)
    timer: Timer = field(default_factory=Timer)
    prices: dict[Text, Price] = field(default_factory=dict)

    def settings(self) -> Settings:
        """The part that the log keeps, so that any past status can be told from the log alone."""
        storage = fingerprint(self.sink, self.layers, self.recall)
        seat = (self.build.identity, self.build.base_url)
        return Settings(
            cadence_s=seconds(self.cadence),
            run_cap_micros=micros(self.budget.run_usd),
            month_cap_micros=micros(self.budget.month_usd),
            gates={
                "inspect": storage,
                "provenance": storage,
                "executor": fingerprint(seat, self.build.sandbox, self.build.readable, self.timer),
                "score": fingerprint(seat, self.distil.identity, self.distil.base_url),
                "timer": fingerprint(self.timer),
            },
        )


def seconds(duration: str) -> int:
    number, unit = re.findall(r"\d+|\w", duration)
    return int(number) * SECONDS_IN[unit]


def micros(usd: float) -> int:
    return round(usd * 1_000_000)


def fingerprint(*settings: object) -> str:
    return hashlib.sha256(msgspec.json.encode(settings, order="sorted")).hexdigest()[:16]


def load(path: Path) -> Config:
    try:
        return parse(path.read_text(encoding="utf-8-sig"), str(path))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text.\nSave it as UTF-8.") from None


def parse(text: str, origin: str) -> Config:
    try:
        return msgspec.convert(tomllib.loads(text), Config)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{origin} is not valid TOML: {error}.\nCorrect that line.") from None
    except msgspec.ValidationError as error:
        from ghost_es.config_errors import explain

        raise UsageError(f"{origin}: {explain(str(error), Config)}") from None
