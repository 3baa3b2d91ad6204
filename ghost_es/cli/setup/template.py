"""The commented ghost.toml that `init` and `try` write."""

import json
import os
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from ghost_es.core import config
from ghost_es.core.errors import UsageError
from ghost_es.provenance.sink import check_sink, covers
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import Home, repository_of
from ghost_es.storage.workspace import parse_config

Table = dict[str, object]

SUPPLIES = {
    "source": '"../shop"  # a git repository whose committed files ghosts may read; they reach the model',
    "packages": '["pypi", "npm"]  # where a plan may install from, with your own pip and npm settings',
}
A_PROVIDER = '# provider = "anthropic"\n# api_key_file = "~/.anthropic-key"'
GITIGNORE = """
# ghost-es: each clone has its own log and ghosts. ghost.toml, digests/, rulings/ and the sink are for sharing.
/events.db*
/run.lock
/tick.log
/report.html
/cache/
/gates/
/ghosts/
/lessons/
/retired/
"""
TEMPLATE = """\
# Paths are relative to this file's folder, which is the home.

corpus = {corpus}
sink = {sink}  # where the marked memories go
cadence = "3d"  # how often a tick builds
consolidate = true  # after each run, gather memories of one class of problem into a lesson
# retire_faded = false  # move what has faded out of the sink, so that your store forgets it too
share_bugs = {share_bugs}  # put bugs and their scripts under rulings/, for all who can read the repository
{exclude}
# salvage = false  # also build the ideas that were killed with salvage
# order = "worth"  # as appraised, and then the oldest; or by age alone: "oldest" or "newest"
# since = 2024-01-01  # leave older ideas alone
# context = ["architecture.md"]  # attached to every spec

# Which folder is which layer of your memory store. The sink must be "synthetic", and in no other layer.
[layers]
{layers}

# Reaching a cap pauses everything until you run `ghost-es resume`.
[budget]
{budget}

# A seat is "model" (with a provider), "claude", "codex" or "command". Without one, nothing is built.
# A payer is "api_key" or "subscription", with api_key_file.
[build]
{build}
{supplies}timeout = "20m"
sandbox = "auto"

# A provider is "openai" (any compatible server), "anthropic", "claude" or "command". A run needs these two.
# A table with no model line follows the default model of each release.
[expand]
{models}

[distil]
{models}

# The appraiser says which ideas are worth building, for under $1 a thousand. Without [appraise], an expander that is
# "anthropic", "claude" or "openai" does it. With any other there is no appraiser, and ideas are built in order of age.
{appraise}
# provider = "anthropic"

# Without [review], a distiller that is "anthropic", "claude" or "openai" reviews too, in a fresh context.
# [review]
# provider = "anthropic"

# Without [judge], `check` can only warn.
{judge}

# A store is "builtin", "files", "qmd", "basic-memory", or "command" with ingest = [...] and recall = [...].
[recall]
{recall}

[timer]
runner = {runner}  # "systemd", "launchd", "cron", or "external" for a scheduler of your own

# What `check` does about a confirmed match, by the rejection's authority: "warn", "escalate" or "block".
[policy]
human = "escalate"
invariant = "escalate"
council = "warn"

# Each is run once for each cause, with JSON on stdin.
[hooks]
# emitted = ["./push-the-sink"]
# attention = ["./notify-me"]
"""


class Choices(Struct, kw_only=True):
    corpus: list[str]
    sink: str = "memory/synthetic"
    exclude: list[str] = field(default_factory=list)
    notes: str | None = None
    budget: Table = field(default_factory=dict)
    build: Table = field(default_factory=dict)
    models: Table = field(default_factory=dict)
    recall: Table = field(default_factory=lambda: {"store": "builtin"})
    runner: str = "external"
    appraises: bool = True
    share_bugs: bool = False


def write_config(home: Home, choices: Choices, header: str = "") -> None:
    """Checks it first, so that a config that could never run is not left behind."""
    for entry in choices.corpus if not repository_of(home.root) else ():
        if covers(Path(entry), home.ghosts / "run" / "spec.md"):
            raise UsageError(
                f"The home {home.root} is inside the corpus {entry}.\n"
                "Name a narrower corpus, or a home elsewhere with --home DIR."
            )
    if repository := repository_of(home.root):
        choices = _portable(choices, home, repository)
    text = header + _render(choices)
    check_sink(parse_config(text, "The options given"), home)
    write_atomically(home.config, text)
    if repository:
        with (home.root / ".gitignore").open("a+", encoding="utf-8", errors="replace") as ignored:
            ignored.seek(0)
            ignored.write("" if GITIGNORE in ignored.read() else GITIGNORE)


def _portable(choices: Choices, home: Home, repository: Path) -> Choices:
    """What lies in the repository is named from the home, so that the config works in every clone."""

    def relative(path: str) -> str:
        return os.path.relpath(path, home.root) if Path(path).is_relative_to(repository) else path

    def table(given: Table) -> Table:
        source, command = given.get("source"), given.get("command")
        changed: Table = {"source": relative(source)} if isinstance(source, str) else {}
        if isinstance(command, list):
            changed["command"] = [word if relative(word) == word else f"./{relative(word)}" for word in command]
        if isinstance(key := given.get("api_key_file"), str) and Path(key).is_relative_to(Path.home()):
            changed["api_key_file"] = f"~/{Path(key).relative_to(Path.home())}"
        return given | changed

    corpus, sink, notes = [*map(relative, choices.corpus)], relative(choices.sink), choices.notes
    # Intake never reads a home's own folders, but a sink inside the corpus must also be excluded by name.
    is_inside = any(covers(Path(entry), home.path(sink)) for entry in choices.corpus)
    return replace(
        choices,
        corpus=corpus,
        exclude=[f"{os.path.normpath(sink)}/"] if is_inside else [],
        sink=sink,
        notes=notes and relative(notes),
        build=table(choices.build),
        models=table(choices.models),
    )


def _render(choices: Choices) -> str:
    layers = {choices.sink: config.SYNTHETIC} | ({choices.notes: "human"} if choices.notes else {})
    return TEMPLATE.format(
        corpus=_toml(choices.corpus),
        sink=_toml(choices.sink),
        exclude=f"exclude = {_toml(choices.exclude)}" if choices.exclude else '# exclude = ["drafts/"]',
        layers="\n".join(f"{_toml(rule)} = {_toml(layer)}" for rule, layer in layers.items()),
        runner=_toml(choices.runner),
        share_bugs=_toml(choices.share_bugs),
        supplies="".join(f"# {key} = {hint}\n" for key, hint in SUPPLIES.items() if not choices.build.get(key)),
        budget=_lines(choices.budget),
        build=_lines(choices.build) or f'# seat = "model"\n{A_PROVIDER}',
        models=_lines(choices.models) or A_PROVIDER,
        judge=f"[judge]\n{_lines(choices.models)}" if choices.models else f"# [judge]\n{A_PROVIDER}",
        appraise="# [appraise]" if choices.appraises else "[appraise]",
        recall=_lines(choices.recall),
    )


def _lines(table: Table) -> str:
    return "\n".join(f"{key} = {_toml(value)}" for key, value in table.items() if value is not None)


def _toml(value: object) -> str:
    """JSON's strings, numbers and lists are also TOML's."""
    return json.dumps(value, ensure_ascii=False)
