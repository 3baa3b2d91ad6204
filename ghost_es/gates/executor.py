"""Gate 3: a trivial build with nobody there, accepted as any build is. Its logs are kept and its cost is charged."""

import os
import sys
from pathlib import Path

import msgspec

from ghost_es import clock, money
from ghost_es.app import App
from ghost_es.config import seconds
from ghost_es.errors import Fault
from ghost_es.gates import Gated, NotProved, Occasion
from ghost_es.gates.trial import RESULT_FILE, TrialResult
from ghost_es.pipeline.decide import month_shortfall
from ghost_es.pipeline.run import new_run_id
from ghost_es.sandbox.process import Finished, supervise
from ghost_es.timers import Scheduler
from ghost_es.timers.job import Job
from ghost_es.timers.once import under_scheduler

STARTUP_S = 120
MAX_LOG_BYTES = 1 << 20


def prove(app: App, occasion: Occasion) -> dict[str, str]:
    if app.config.seat_may_cost:
        money.pause_if_due(app.log)  # a run may have reached a cap, and crashed before it could pause
        if app.log.state.spend.pause():
            raise Gated("This gate may cost money, and spending is paused.\nNext: ghost-es resume")
        if shortfall := month_shortfall(app.log.state, app.settings, clock.now()):
            raise Gated(shortfall)
    run = f"gate-{new_run_id(app)}"
    directory = app.home.gates / run
    while directory.exists():  # a trial that ended in a Fault logged nothing, so the chain has not moved
        directory = directory.with_name(f"{directory.name}+")
    directory.mkdir(parents=True)

    timer_is_on = occasion == "asked for" and app.log.state.gates.states(app.settings)["timer"] == "passed"
    runner = app.config.timer.runner if occasion == "for the timer" or timer_is_on else "external"
    try:
        finished = _run_trial(app, runner, directory)
    finally:
        money.charge_abandoned(app.log)
        money.pause_if_due(app.log)
    saved = directory / RESULT_FILE
    result = msgspec.json.decode(saved.read_bytes(), type=TrialResult) if saved.exists() else None
    (directory / "runner.log").write_bytes(finished.output + b"\nexit code %d\n" % finished.code)

    logs = directory.relative_to(app.home.root).as_posix()
    if result and result.fault:
        raise Fault(result.fault)
    if not result or result.failure or finished.code:
        raise NotProved(f"{(result and result.failure) or finished.last_line} The logs are in {logs}.")
    under = "a detached process" if runner == "external" else runner
    return {"under": under, "sandbox": result.sandbox, "not covered": result.gaps, "exit code": "0", "logs": logs}


def _run_trial(app: App, runner: str, directory: Path) -> Finished:
    trial = ("ghost_es.gates.trial", str(app.home.root), str(directory))
    timeout_s = 2 * seconds(app.config.build.timeout) + STARTUP_S
    if not isinstance(
        scheduler := app.runner(runner), Scheduler
    ):  # no terminal and no input: as near to an unknown scheduler as can be had
        argv = [sys.executable, "-P", "-m", *trial]
        return supervise(argv, cwd=app.home.root, env=os.environ, timeout_s=timeout_s, max_output_bytes=MAX_LOG_BYTES)
    app.reporter.note(f"waiting for {runner} to start it")
    return under_scheduler(scheduler, Job(app.home, app.config).unattended(*trial), directory, timeout_s)
