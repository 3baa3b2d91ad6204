"""The commented ghost.toml that `init` and `try` write."""

import json
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, field

from ghost_es import config
from ghost_es.errors import UsageError
from ghost_es.files import write_atomically
from ghost_es.home import Home
from ghost_es.provenance.sink import check_sink, covers

TEMPLATE = """\
# Paths are relative to this file's folder, which is the home.

corpus = {corpus}
sink = {sink}  # where the marked memories go
cadence = "3d"  # how often a tick builds
# exclude = ["drafts/"]
# salvage = false  # also build the ideas that were killed with salvage
# order = "oldest"  # or "newest"
# since = 2024-01-01  # leave older ideas alone
# context = ["architecture.md"]  # attached to every spec

# Which folder is which layer of your memory store. The sink must be "synthetic", and in no other layer.
[layers]
{layers}

# An overrun pauses everything until you run `ghost-es resume`. The local seat costs nothing.
[budget]
run_usd = 2.0
month_usd = 25.0

[build]
{seat}
timeout = "20m"
sandbox = "auto"  # or "bubblewrap", "landlock", "none"

# A provider is "local", "openai" (any compatible server: set model and base_url) or "command" (set command).
[expand]
{provider}

[distil]
{provider}

[recall]
store = "builtin"

[timer]
runner = "external"  # your own scheduler calls `ghost-es tick` every hour
"""


class Choices(Struct, kw_only=True):
    corpus: list[str]
    command: list[str] = field(default_factory=list)
    model: str | None = None
    base_url: str | None = None
    notes: Path | None = None


def write_config(home: Home, choices: Choices, header: str = "") -> None:
    """Checks it first, so that a config that could never run is not left behind."""
    for entry in choices.corpus:
        if covers(Path(entry), home.ghosts / "run" / "spec.md"):
            raise UsageError(
                f"The home {home.root} is inside the corpus {entry}.\n"
                "Name a narrower corpus, or a home elsewhere with --home DIR."
            )
    text = header + _render(choices)
    check_sink(config.parse(text, "The options given"), home)
    write_atomically(home.config, text)


def _render(choices: Choices) -> str:
    notes = choices.notes
    sink = str(notes.with_name(f"{notes.name}-synthetic")) if notes else "memory/synthetic"
    layers = {sink: config.SYNTHETIC} | ({str(notes): "human"} if notes else {})
    model = {"model": choices.model, "base_url": choices.base_url}
    return TEMPLATE.format(
        corpus=_toml(choices.corpus),
        sink=_toml(sink),
        layers="\n".join(f"{_toml(rule)} = {_toml(layer)}" for rule, layer in layers.items()),
        seat=_lines({"seat": "command", "command": choices.command} if choices.command else {"seat": "local", **model}),
        provider=_lines({"provider": "openai" if choices.base_url else "local", **model}),
    )


def _lines(settings: Mapping[str, object]) -> str:
    return "\n".join(f"{key} = {_toml(value)}" for key, value in settings.items() if value)


def _toml(value: object) -> str:
    """JSON's strings and lists are also TOML's."""
    return json.dumps(value, ensure_ascii=False)
