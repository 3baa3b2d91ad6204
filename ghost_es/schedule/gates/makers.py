"""Before any gate: somebody must be named to make the ghost and its memory. Unattended, somebody capable."""

from ghost_es.core.config import Backend, Config
from ghost_es.core.errors import Gated

CAPABLE_SEATS = """\
  --seat model --api-key-file FILE            an API key, with nothing to install
  --seat model --base-url URL --model NAME    your own server, such as Ollama with a 30B model
  --seat claude, --seat codex                 Claude Code or Codex, on a key or a subscription
"""
A_PROVIDER = 'provider = "anthropic" and api_key_file = "FILE"'


def what_to_change(config: Config, *, by_hand: bool) -> str:
    """Why no run can start, and the cure. Empty if one can."""
    tables = {"build": config.build, "expand": config.expand, "distil": config.distil, "review": config.review}
    if unset := [name for name, backend in tables.items() if backend and not backend.is_set]:
        return _none_is_named(unset)
    makers: dict[str, Backend] = {"build": config.build, "distil": config.distil}
    if not by_hand and (weak := [name for name, backend in makers.items() if backend.is_a_demonstration]):
        return (
            f"Ticks do not build with the demonstration model under {_listed(weak)}, since its memories are often "
            f"false. `ghost-es run` still does.\n{_cure(weak)}"
        )
    return ""


def require_makers(config: Config, *, by_hand: bool) -> None:
    if reason := what_to_change(config, by_hand=by_hand):
        raise Gated(reason)


def require_a_seat(config: Config) -> None:
    if not config.build.is_set:
        raise Gated(_none_is_named(["build"]))


def _none_is_named(tables: list[str]) -> str:
    return f"No model is named under {_listed(tables)}, so nothing can be built.\n{_cure(tables)}"


def _cure(tables: list[str]) -> str:
    lines = ["Name a capable one in ghost.toml, such as:"]
    if "build" in tables:
        lines.append(f'  under [build]: seat = "model", {A_PROVIDER}')
    if providers := [name for name in tables if name != "build"]:
        lines.append(f"  under {_listed(providers)}: {A_PROVIDER}")
    return "\n".join([*lines, "For a new home, `ghost-es init` writes those lines, given:", CAPABLE_SEATS.rstrip()])


def _listed(tables: list[str]) -> str:
    return ", ".join(f"[{name}]" for name in tables)
