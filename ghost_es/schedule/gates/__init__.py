"""The five gates, in order. A schedule is no help if it reliably writes unmarked fiction into a trusted store."""

from collections.abc import Sequence
from typing import Literal

from ghost_es.core import events as e
from ghost_es.core.config import Backend, Config
from ghost_es.core.errors import Gated
from ghost_es.decisions.attention import NEXT_COMMAND, next_command, why_gated
from ghost_es.ports import Adapters
from ghost_es.storage.workspace import Workspace

# In passing, a gate does the least that proves its point. Asked for, it may take longer and say more.
Occasion = Literal["in passing", "asked for", "for the timer"]
AUTOMATIC: dict[e.Gate, str] = {
    "inspect": "Gate 1: inspecting the corpus and the layers",
    "provenance": "Gate 2: checking that the marks survive recall",
    "executor": "Gate 3: a trivial build, unattended, in the sandbox",
}
CAPABLE_SEATS = """\
  --seat model --api-key-file FILE            an API key, with nothing to install
  --seat model --base-url URL --model NAME    your own server, such as Ollama with a 30B model
  --seat claude, --seat codex                 Claude Code or Codex, on a key or a subscription
"""
A_PROVIDER = 'provider = "anthropic" and api_key_file = "FILE"'


class NotProved(Exception):
    """A gate's own check failed."""


def require(
    workspace: Workspace, adapters: Adapters, gates: Sequence[e.Gate], *, by_hand: bool, probe_sandbox: bool = False
) -> None:
    """Passes the gates that it may. Unattended, that is only a free one that a person passed before."""
    for gate in gates:
        state = workspace.state.gates.state_of(gate, workspace.settings)
        result = workspace.state.gates.get(gate)
        if state == "passed" and result:
            if not (probe_sandbox and gate == "executor" and result.report["sandbox"] != adapters.sandbox.name):
                continue
            state = "stale"  # "auto" now means another sandbox
        free = gate != "executor" or not workspace.config.seat_may_cost
        if gate in AUTOMATIC and (by_hand or (free and state == "stale")):
            if not workspace.dry_run:
                attempt(workspace, adapters, gate, "in passing")
            continue
        why = f" {result.failure}" if result and state == "failed" else ""
        command = next_command(gate, workspace.state, workspace.settings)
        raise Gated(f"{why_gated(gate, state)}{why}\nNext: {command}")


def attempt(workspace: Workspace, adapters: Adapters, gate: e.Gate, occasion: Occasion) -> dict[str, str]:
    """Runs one of the first three gates and logs the result. A Fault is no result, and is left to the caller."""
    fingerprint = workspace.settings.gates[gate]
    if gate == "executor":
        require_a_seat(workspace.config)
        adapters.seat.prepare()  # a download belongs out here, where it can be seen
    try:
        with workspace.reporter.step(AUTOMATIC[gate]):
            report = _prove(workspace, adapters, gate, occasion)
    except NotProved as failure:
        workspace.log.append(e.GateFailed(gate=gate, fingerprint=fingerprint, reason=str(failure)))
        raise Gated(f"The {gate} gate failed: {failure}\nMend that, then: {NEXT_COMMAND[gate]}") from None
    workspace.log.append(e.GatePassed(gate=gate, fingerprint=fingerprint, report=report))
    return report


def _prove(workspace: Workspace, adapters: Adapters, gate: e.Gate, occasion: Occasion) -> dict[str, str]:
    from ghost_es.schedule.gates import executor, store

    if gate == "inspect":
        return store.inspect(workspace, adapters.models, adapters.store, occasion)
    if gate == "provenance":
        return store.recall_a_mock(workspace, adapters.store)
    return executor.build_unattended(workspace, adapters, occasion)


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
