"""The coding CLIs. Each is one file that knows its command line and its stream; runner.py does the rest."""

from pathlib import Path
from typing import Any, NamedTuple, Protocol

from msgspec import Struct, field

from ghost_es.core.config import Api
from ghost_es.money.prices import Usage

MAX_PIECE_CHARS = 3000  # of one command or its output, in a transcript


class Route(NamedTuple):
    """How a CLI reaches its model."""

    base_url: str | None
    secret: str
    is_login: bool  # a subscription's, rather than the gateway's token


class Launch(NamedTuple):
    arguments: list[str]
    env: dict[str, str]
    home_files: dict[str, str]


class Heard(Struct):
    """What a CLI's stream has told so far."""

    transcript: list[str] = field(default_factory=list)
    doing: list[str] = field(default_factory=list)  # for live progress
    answer: str = ""
    error: str = ""  # of its API or login, and so no fault of the build
    was_refused: bool = False  # its last call
    finished: bool = False
    usage: list[Usage] = field(default_factory=list)  # of each call, the last perhaps unfinished
    in_mid_call: bool = False
    usage_is_unreadable: bool = False
    awaits_the_model: bool = False  # rather than a tool of its own
    heard_at: float = 0.0
    own_usd: float | None = None

    @property
    def ran_out_of_output(self) -> bool:
        """Both CLIs report that as an error of the API, though it would happen every time."""
        return "output token maximum" in self.error or "max_output_tokens" in self.error


class Cli(Protocol):
    NAME: str
    API: Api
    TESTED_VERSION: str
    INSTALL: str
    COMPANIONS: tuple[str, ...]  # programs that it starts from beside its own

    def launch(self, model: str, route: Route, role: str, *, with_tools: bool) -> Launch: ...

    def renewed_login(self, login: str, its_home: Path) -> str | None:
        """If it renewed its copy of the login."""

    def hear(self, event: dict[str, Any], heard: Heard) -> None:
        """Passes over any event that it does not know."""
