"""The five gates, in order. A schedule is no help if it reliably writes unmarked fiction into a trusted store."""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import Literal

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.errors import GhostError, UsageError
from ghost_es.provenance.sink import check_sink

NEXT_COMMAND: dict[e.Gate, str] = {
    "inspect": "ghost-es gate inspect",
    "provenance": "ghost-es gate provenance",
    "executor": "ghost-es gate executor",
    "score": "ghost-es run, then: ghost-es score RUN",
    "timer": "ghost-es timer enable",
}
AUTOMATIC: dict[e.Gate, str] = {
    "inspect": "Gate 1: inspecting the corpus and the layers",
    "provenance": "Gate 2: checking that the marks survive recall",
    "executor": "Gate 3: a trivial build, unattended, in the sandbox",
}
# In passing, a gate does the least that proves its point. Asked for, it may take longer and say more.
Occasion = Literal["in passing", "asked for", "for the timer"]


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
        free = gate != "executor" or not app.config.seat_may_cost
        if gate in AUTOMATIC and (by_hand or (free and state == "stale")):
            if not app.rehearsal:
                attempt(app, gate, "in passing")
            continue
        why = f": {result.failure}" if result and state == "failed" else "."
        raise Gated(f"The {gate} gate is {state}{why}\nNext: {NEXT_COMMAND[gate]}")


def attempt(app: App, gate: e.Gate, occasion: Occasion) -> dict[str, str]:
    """Runs one of the first three gates and logs the result. A Fault is no result, and is left to the caller."""
    fingerprint = app.settings.gates[gate]
    if gate == "executor":
        app.seat.prepare()  # a download belongs out here, where it can be seen
    try:
        with app.reporter.step(AUTOMATIC[gate]):
            report: dict[str, str] = import_module(f"ghost_es.gates.{gate}").prove(app, occasion)
    except NotProved as failure:
        app.log.append(e.GateFailed(gate=gate, fingerprint=fingerprint, reason=str(failure)))
        raise Gated(f"The {gate} gate failed: {failure}\nMend that, then: {NEXT_COMMAND[gate]}") from None
    app.log.append(e.GatePassed(gate=gate, fingerprint=fingerprint, report=report))
    return report


def require_sound_sink(app: App) -> None:
    """The config's rules, and that no link has been swapped in since the store's own rules were read."""
    check_sink(app.config, app.home)
    inspected = app.log.state.gates.get("inspect")
    if inspected and app.log.state.gates.states(app.settings)["inspect"] == "passed":
        then, now = inspected.report["sink"], where_the_sink_leads(app)
        if then != now:
            raise UsageError(
                f"Sink {app.config.sink} now leads to {now}, and the first gate passed it at {then}.\n"
                "If that link is yours, run: ghost-es gate inspect"
            )


def where_the_sink_leads(app: App) -> str:
    """As the config names it, unless a link leads elsewhere. So a home can be moved."""
    real = os.path.realpath(app.sink)
    return app.config.sink if real == os.path.normpath(app.sink) else real
