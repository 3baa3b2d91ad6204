"""The preflight: the sink must be in the synthetic layer, in no other, and outside the corpus."""

import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ghost_es.core.config import SYNTHETIC, Config
from ghost_es.core.errors import UsageError
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

A_MEMORY = "ghost--idea-run.md"
A_GHOSTS_FILE = "run/build/README.md"
THEN = "then run: ghost-es gate"


def check_sink(config: Config, home: Home) -> None:
    sink = home.path(config.sink)
    memory = sink / A_MEMORY
    for rule, layer in config.layers.items():
        if layer != SYNTHETIC and _claims(home.path(rule), sink, A_MEMORY):
            raise UsageError(
                f'Sink {config.sink} is also claimed by the layer "{layer}" (rule "{rule}").\n'
                f"Move the sink outside {rule}, {THEN}"
            )
    for entry in config.corpus:
        if covers(home.path(entry), memory) and f"{os.path.normpath(config.sink)}/" not in config.exclude:
            raise UsageError(
                f'Sink {config.sink} is inside the corpus (entry "{entry}").\nMove the sink outside it, {THEN}'
            )
    synthetic = (home.path(rule) for rule, layer in config.layers.items() if layer == SYNTHETIC)
    if not any(covers(rule, memory) for rule in synthetic):
        raise UsageError(
            f'Sink {config.sink} is not in the "{SYNTHETIC}" layer.\n'
            f'Add "{config.sink}" = "{SYNTHETIC}" under [layers], {THEN}'
        )
    if sink.exists() and not sink.is_dir():
        raise UsageError(f"Sink {config.sink} is a file, not a folder.\nSet sink to a folder, {THEN}")
    # One that has ghosts already may go on if ours is the only recall, which leaves them out.
    if (exposed := exposure(config, home)) and not (config.recall.store == "builtin" and any(home.ghosts.glob("*"))):
        raise UsageError(exposed)


def exposure(config: Config, home: Home, store_rules: Mapping[Path, str] = {}) -> str:
    """What a ghost writes in its own folder has no marks, so no other layer may hold it."""
    layers = {home.path(rule): layer for rule, layer in config.layers.items() if layer != SYNTHETIC}
    for rule, layer in {**layers, **store_rules}.items():
        if _claims(rule, home.ghosts, A_GHOSTS_FILE):
            return (
                f'This home is inside the layer "{layer}" ({os.path.normpath(rule)}), where what its ghosts write '
                "would pass for your own notes.\n"
                f"Move {home.root} out of it, and correct any relative paths in its ghost.toml. If it has a timer, "
                "run `ghost-es timer disable` before and `ghost-es timer enable` after."
            )
    return ""


def check_store_rules(config: Config, home: Home, rules: Mapping[Path, str]) -> None:
    """The store's own idea of its layers counts for more than the config's."""
    sink, store = home.path(config.sink), config.recall.store
    for folder, name in rules.items():
        if name != config.recall.name and _claims(folder, sink, A_MEMORY):
            raise UsageError(
                f'Sink {config.sink} is also claimed by "{name}" in {store} (rule "{folder}").\n'
                f'Move the sink outside it, or if it is only for ghosts, set name = "{name}" under [recall], {THEN}'
            )
        if name == config.recall.name and _spellings(folder).isdisjoint(_spellings(sink)):
            raise UsageError(
                f'"{name}" in {store} is {folder}, not the sink {config.sink}.\nSet another name under [recall], {THEN}'
            )
    if rules and (exposed := exposure(config, home, rules)):
        raise UsageError(exposed)


def require_sound_sink(workspace: Workspace) -> None:
    """The config's rules, and that no link has been swapped in since the store's own rules were read."""
    check_sink(workspace.config, workspace.home)
    inspected = workspace.state.gates.get("inspect")
    if inspected and workspace.has_passed("inspect"):
        then, now = inspected.report["sink"], where_the_sink_leads(workspace)
        if then != now:
            raise UsageError(
                f"Sink {workspace.config.sink} now leads to {now}, and the first gate passed it at {then}.\n"
                "If that link is yours, run: ghost-es gate inspect"
            )


def where_the_sink_leads(workspace: Workspace) -> str:
    """As the config names it, unless a link leads elsewhere. So a home can be moved."""
    real = os.path.realpath(workspace.sink)
    return workspace.config.sink if real == os.path.normpath(workspace.sink) else real


def covers(rule: Path, file: Path) -> bool:
    return any(_matches(pattern, path) for pattern in _reach(rule) for path in _spellings(file))


def _claims(rule: Path, folder: Path, file_name: str) -> bool:
    """Whether the rule covers such a file in the folder, or names anything inside that."""
    return covers(rule, folder / file_name) or _lies_within(rule, folder)


def _lies_within(rule: Path, folder: Path) -> bool:
    return any(path[: len(spelling)] == spelling for path in _reach(rule) for spelling in _spellings(folder))


def _reach(rule: Path) -> Iterator[tuple[str, ...]]:
    """A rule also claims what its glob matches, and what the links directly inside it lead to."""
    yield from _spellings(rule)
    if "**" not in str(rule):
        for pattern in (rule, rule / "*"):
            for match in Path(rule.anchor).glob(str(pattern.relative_to(rule.anchor))):
                if match.is_symlink():
                    yield from _spellings(match)


def _spellings(path: Path) -> set[tuple[str, ...]]:
    """As written and as resolved, in one letter case, since many file systems ignore case."""
    forms = (os.path.normpath(path), os.path.realpath(path))
    return {Path(unicodedata.normalize("NFC", form).casefold()).parts for form in forms}


def _matches(pattern: Sequence[str], path: Sequence[str]) -> bool:
    """Whether the pattern matches the path or a folder above it."""
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(_matches(pattern[1:], path[skipped:]) for skipped in range(len(path) + 1))
    starts_alike = bool(path) and (path[0] == pattern[0] or fnmatchcase(path[0], pattern[0]))
    return starts_alike and _matches(pattern[1:], path[1:])
