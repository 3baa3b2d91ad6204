"""The five gates, in order. A schedule is no help if it reliably writes unmarked fiction into a trusted store."""

from collections.abc import Sequence
from importlib import import_module

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.errors import GhostError

NEXT_COMMAND: dict[e.Gate, str] = {
    "inspect": "ghost-es gate inspect",
    "provenance": "ghost-es gate provenance",
    "executor": "ghost-es gate executor",
    "score": "ghost-es run, read the memory, then: ghost-es score RUN 1-5",
    "timer": "ghost-es timer enable",
}
AUTOMATIC: dict[e.Gate, str] = {
    "inspect": "Gate 1: inspecting the corpus and the layers",
    "provenance": "Gate 2: checking that the marks survive recall",
    "executor": "Gate 3: a trivial build, unattended, in the sandbox",
}


class Gated(GhostError):
    exit_code = 3


class NotProved(Exception):
    """A gate's own check failed."""


def require(app: App, gates: Sequence[e.Gate], *, by_hand: bool, probe_sandbox: bool = False) -> None:
    """Passes the gates that it may. Unattended, that is only a free one that a person passed before."""
    for gate in gates:
        state = app.log.state.gates.states(app.settings)[gate]
        result = app.log.state.gates.get(gate)
        if state == "passed" and result:
            if not (probe_sandbox and gate == "executor" and result.report["sandbox"] != app.jail.sandbox.name):
                continue
            state = "stale"  # "auto" now means another sandbox
        free = gate != "executor" or not app.config.build.paid
        if gate in AUTOMATIC and (by_hand or (free and state == "stale")):
            if not app.rehearsal:
                attempt(app, gate)
            continue
        why = f": {result.failure}" if result and state == "failed" else "."
        raise Gated(f"The {gate} gate is {state}{why}\nNext: {NEXT_COMMAND[gate]}")


def attempt(app: App, gate: e.Gate) -> dict[str, str]:
    """Runs one of the first three gates and logs the result. A Fault is no result, and is left to the caller."""
    fingerprint = app.settings.gates[gate]
    if gate == "executor":
        app.seat.prepare()  # a download belongs out here, where it can be seen
    try:
        with app.reporter.step(AUTOMATIC[gate]):
            report: dict[str, str] = import_module(f"ghost_es.gates.{gate}").prove(app)
    except NotProved as failure:
        app.log.append(e.GateFailed(gate=gate, fingerprint=fingerprint, reason=str(failure)))
        raise Gated(f"The {gate} gate failed: {failure}\nMend that, then: {NEXT_COMMAND[gate]}") from None
    app.log.append(e.GatePassed(gate=gate, fingerprint=fingerprint, report=report))
    return report
