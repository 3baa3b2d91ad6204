"""Gate 3: a trivial build with nobody there, accepted as any build is. Its logs are kept and its cost is charged."""

import sys

import msgspec

from ghost_es import clock
from ghost_es.app import App
from ghost_es.config import seconds
from ghost_es.errors import Fault
from ghost_es.gates import Gated, NotProved
from ghost_es.gates.trial import RESULT_FILE, TrialResult
from ghost_es.pipeline import money
from ghost_es.pipeline.decide import month_shortfall
from ghost_es.pipeline.run import new_run_id

STARTUP_S = 120


def prove(app: App) -> dict[str, str]:
    if app.config.build.paid:
        if app.log.state.spend.pause():
            raise Gated("This gate may cost money, and spending is paused.\nNext: ghost-es resume")
        if shortfall := month_shortfall(app.log.state, app.settings, clock.now()):
            raise Gated(shortfall)
    run = f"gate-{new_run_id(app)}"
    directory = app.home.gates / run
    while directory.exists():  # a trial that ended in a Fault logged nothing, so the chain has not moved
        directory = directory.with_name(f"{directory.name}+")
    directory.mkdir(parents=True)

    with money.metered(app, run=run, stage="gate", cap_micros=app.settings.run_cap_micros) as meter:
        argv = [sys.executable, "-P", "-m", "ghost_es.gates.trial", str(app.home.root), str(directory)]
        try:
            finished = app.runner.run_once(
                [*argv, str(meter.allowed_micros)], timeout_s=2 * seconds(app.config.build.timeout) + STARTUP_S
            )
        finally:
            saved = directory / RESULT_FILE
            result = msgspec.json.decode(saved.read_bytes(), type=TrialResult) if saved.exists() else None
            meter.absorb(result.meter if result else None)
    (directory / "runner.log").write_bytes(finished.output + b"\nexit code %d\n" % finished.code)

    logs = directory.relative_to(app.home.root).as_posix()
    if result and result.fault:
        raise Fault(result.fault)
    if not result or result.failure or finished.code:
        raise NotProved(f"{(result and result.failure) or finished.last_line} The logs are in {logs}.")
    return {"sandbox": result.sandbox, "not covered": result.gaps, "exit code": str(finished.code), "logs": logs}
