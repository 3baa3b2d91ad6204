"""The five gates, in order. A schedule is no help if it reliably writes unmarked fiction into a trusted store."""

from collections.abc import Sequence
from typing import Literal

from ghost_es.core import events as e
from ghost_es.core.errors import Gated
from ghost_es.decisions.attention import NEXT_COMMAND, next_command, why_gated
from ghost_es.ports import Adapters
from ghost_es.schedule.gates.makers import require_a_seat
from ghost_es.storage.workspace import Workspace

# In passing, a gate does the least that proves its point. Asked for, it may take longer and say more.
Occasion = Literal["in passing", "asked for", "for the timer"]


class NotProved(Exception):
    """A gate's own check failed."""


AUTOMATIC: dict[e.Gate, str] = {
    "inspect": "Gate 1: inspecting the corpus and the layers",
    "provenance": "Gate 2: checking that the marks survive recall",
    "executor": "Gate 3: a trivial build, unattended, in the sandbox",
}


def require(
    workspace: Workspace, adapters: Adapters, gates: Sequence[e.Gate], *, by_hand: bool, probe_sandbox: bool = False
) -> None:
    """Passes the gates that it may. Unattended, that is only a free one that a person passed before."""
    for gate in gates:
        state = workspace.log.state.gates.states(workspace.settings)[gate]
        result = workspace.log.state.gates.get(gate)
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
        command = next_command(gate, workspace.log.state, workspace.settings)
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
