"""A home that has been opened: its config, its sink and its log. It holds no adapter."""

import os
import re
import sys
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ghost_es.core.config import Caps, Config, ModelConfig, fingerprint
from ghost_es.core.errors import UsageError
from ghost_es.core.events import Gate, SettingsChanged
from ghost_es.core.idea import DOCUMENT_SUFFIXES
from ghost_es.core.progress import Reporter
from ghost_es.projections import State
from ghost_es.storage.credentials import secrets_folder
from ghost_es.storage.database import LogIsGone
from ghost_es.storage.home import Home, repository_of
from ghost_es.storage.log import Log

if TYPE_CHECKING:
    from structlog.typing import FilteringBoundLogger


class Workspace:
    def __init__(
        self,
        home: Home,
        reporter: Reporter | None = None,
        *,
        dry_run: bool = False,
        verbose: bool = False,
        config: Config | None = None,
    ) -> None:
        """In a `dry_run` the log is a copy in memory, so nothing is recorded."""
        if not (config or home.config.is_file()):
            raise UsageError(
                f"There is no ghost.toml in {home.root}.\n"
                "Make one with: ghost-es init PATH/TO/DOCS   (or name another home with --home DIR)"
            )
        self.home = home
        self.reporter = reporter or Reporter()
        self.dry_run = dry_run
        self.has_a_home = config is None
        self.config = config or load_config(home.config)
        self.settings = self.config.settings()
        self.sink = home.path(self.config.sink)
        self._verbose = verbose

    @cached_property
    def log(self) -> Log:
        if self.home.has_lost_its_log():
            raise LogIsGone(self.home.events)
        if not self.dry_run:
            return Log(self.home.events)
        return Log(self.home.events).copy() if self.home.events.exists() else Log()

    @property
    def state(self) -> State:
        return self.log.state

    @cached_property
    def logger(self) -> "FilteringBoundLogger":
        import structlog

        logger: FilteringBoundLogger = structlog.wrap_logger(
            structlog.PrintLogger(sys.stderr),
            wrapper_class=structlog.make_filtering_bound_logger("info" if self._verbose else "error"),
            processors=[structlog.processors.TimeStamper(fmt="iso"), structlog.processors.LogfmtRenderer()],
        )
        return logger

    def has_passed(self, gate: Gate) -> bool:
        return self.state.gates.state_of(gate, self.settings) == "passed"

    def record_settings(self) -> None:
        if self.state.schedule.get().settings != self.settings:
            self.log.append(SettingsChanged(settings=self.settings))

    @property
    def key_files(self) -> list[Path]:
        return [self.home.path(each.api_key_file) for each in self.config.backends.values() if each.api_key_file]

    def private_paths(self) -> list[Path]:
        """What no ghost may read, wherever it lies."""
        from ghost_es.storage import git  # an idle tick starts no process

        config = self.config
        named = [".", config.sink, *config.layers, *config.corpus, *config.context, config.build.source or "."]
        ours = {Path(os.path.realpath(before_any_wildcard(self.home.path(name)))) for name in named}
        documents = [*config.layers, *config.corpus, *config.context]
        ours |= _linked_from([before_any_wildcard(self.home.path(name)) for name in documents])
        repositories = set(filter(None, map(repository_of, ours)))
        checkouts = {path for repository in repositories for path in git.checkouts_around(repository)}
        return [Path.home(), *sorted(ours | checkouts), secrets_folder(), *self.key_files]


def _linked_from(folders: list[Path]) -> set[Path]:
    """The documents and folders that links lead to. Not programs, nor a virtual environment's interpreter."""
    targets = set()
    todo, seen = [Path(os.path.realpath(folder)) for folder in folders], set()
    while todo:
        if (folder := todo.pop()) in seen or folder.name == "node_modules" or os.path.lexists(folder / "pyvenv.cfg"):
            continue
        seen.add(folder)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_symlink():
                    target = Path(os.path.realpath(entry))
                    if os.path.isdir(target):  # noqa: PTH112  Path.is_dir raises where this says no
                        todo.append(target)
                        targets.add(target)
                    elif Path(entry).suffix.lower() in DOCUMENT_SUFFIXES:
                        targets.add(target)
                elif entry.is_dir() and entry.name != ".git":
                    todo.append(Path(entry))
    return targets


def before_any_wildcard(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if os.path.lexists(each) or not re.search(r"[*?[]", str(each)))


def without_a_home(
    folder: Path,
    documents: Sequence[str],
    reporter: Reporter,
    judge: ModelConfig | None = None,
    cap_usd: float = 0,
    rulings: Path | None = None,
) -> Workspace:
    """Its log is in memory. It writes only what is worth caching, and that in the user's cache folder."""
    from platformdirs import user_cache_path

    home = Home(folder)
    home.cache = user_cache_path("ghost-es") / "documents" / fingerprint(str(home.root), documents)
    home.own_folders, home.digests = [], home.cache / "digests"
    home.rulings = rulings or home.cache / "rulings"
    caps = Caps(run_usd=cap_usd, month_usd=cap_usd)
    config = Config(corpus=tuple(documents), sink=str(home.cache / "sink"), judge=judge, budget=caps)
    workspace = Workspace(home, reporter, config=config)
    workspace.log = Log()
    return workspace


def load_config(path: Path) -> Config:
    try:
        return parse_config(path.read_text(encoding="utf-8-sig"), str(path))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text.\nSave it as UTF-8.") from None


def parse_config(text: str, origin: str) -> Config:
    try:
        return msgspec.convert(tomllib.loads(text), Config)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{origin} is not valid TOML: {error}.\nCorrect that line.") from None
    except msgspec.ValidationError as error:
        from ghost_es.storage.config_errors import explain  # msgspec.inspect would slow every tick

        raise UsageError(f"{origin}: {explain(str(error), Config)}") from None
