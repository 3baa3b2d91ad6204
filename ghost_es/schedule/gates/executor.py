"""Gate 3: a trivial build with nobody there, accepted as any build is. Its logs are kept and its cost is charged."""

import msgspec

from ghost_es import money
from ghost_es.core.config import seconds
from ghost_es.core.errors import Fault, Gated
from ghost_es.decisions.decide import month_shortfall
from ghost_es.pipeline.run import new_run_id
from ghost_es.ports import Adapters
from ghost_es.schedule.gates.proof import NotProved, Occasion
from ghost_es.schedule.gates.trial import RESULT_FILE, TrialResult
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

STARTUP_S = 120
TRIAL = "ghost_es.cli.trial"  # the command that runs trial.py


def build_unattended(workspace: Workspace, adapters: Adapters, occasion: Occasion) -> dict[str, str]:
    if workspace.config.seat_may_cost:
        money.pause_if_due(workspace.log)  # a run may have reached a cap, and crashed before it could pause
        if workspace.log.state.spend.pause():
            raise Gated("This gate may cost money, and spending is paused.\nNext: ghost-es resume")
        if shortfall := month_shortfall(workspace.log.state, workspace.settings, clock.now()):
            raise Gated(shortfall)
    run = f"gate-{new_run_id(workspace.log)}"
    directory = workspace.home.gates / run
    while directory.exists():  # a trial that ended in a Fault logged nothing, so the chain has not moved
        directory = directory.with_name(f"{directory.name}+")
    directory.mkdir(parents=True)

    timer_is_on = occasion == "asked for" and workspace.log.state.gates.states(workspace.settings)["timer"] == "passed"
    runner = workspace.config.timer.runner if occasion == "for the timer" or timer_is_on else "external"
    try:
        if runner != "external":
            workspace.reporter.note(f"waiting for {runner} to start it")
        timeout_s = 2 * seconds(workspace.config.build.timeout) + STARTUP_S
        finished = adapters.timer(runner).run_unattended(
            TRIAL, [str(workspace.home.root), str(directory)], directory, timeout_s
        )
    finally:
        money.charge_abandoned(workspace.log)
        money.pause_if_due(workspace.log)
    saved = directory / RESULT_FILE
    result = msgspec.json.decode(saved.read_bytes(), type=TrialResult) if saved.exists() else None
    (directory / "runner.log").write_bytes(finished.output + b"\nexit code %d\n" % finished.code)

    logs = directory.relative_to(workspace.home.root).as_posix()
    if result and result.fault:
        raise Fault(result.fault)
    if not result or result.failure or finished.code:
        raise NotProved(f"{(result and result.failure) or finished.last_line} The logs are in {logs}.")
    under = "a detached process" if runner == "external" else runner
    return {"under": under, "sandbox": result.sandbox, "not covered": result.gaps, "exit code": "0", "logs": logs}
