"""Gate 3: a trivial build with nobody there, accepted as any build is. Its logs are kept and its cost is charged."""

from pathlib import Path

import msgspec

from ghost_es import money
from ghost_es.core.config import seconds
from ghost_es.core.errors import AttemptFailed, Fault, Gated
from ghost_es.core.events import BuildInputs, Plan
from ghost_es.core.idea import Idea
from ghost_es.decisions.decide import month_shortfall
from ghost_es.money.budget import budget_for
from ghost_es.pipeline import new_run_id
from ghost_es.pipeline.build import seat_builds
from ghost_es.pipeline.expand import compose_spec, describe_offer
from ghost_es.pipeline.rerun import Experiment
from ghost_es.ports import Adapters
from ghost_es.ports.sandbox import Sandbox, Supplier
from ghost_es.ports.seats import BuildTask, Seat
from ghost_es.schedule.gates import NotProved, Occasion
from ghost_es.storage import clock
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace

STARTUP_S = 120
TRIAL = "ghost_es.cli.gates"  # which, run as a module, calls trial()
RESULT_FILE = "result.json"
TRIVIAL_IDEA = Idea(
    key="",
    source="",
    line=0,
    approach="",
    title="Add amounts as floats",
    sketch="Convert each amount to a float, and use ordinary arithmetic.",
    reasons=("Sums of floats are not exact.",),
    chosen="",
    problem="This is only a test of the builder. Keep it to a few lines.",
    verdict="kill",
    date="",
)


def build_unattended(workspace: Workspace, adapters: Adapters, occasion: Occasion) -> dict[str, str]:
    if workspace.config.seat_may_cost:
        money.pause_if_due(workspace.log)  # a run may have reached a cap, and crashed before it could pause
        if workspace.state.spend.pause():
            raise Gated("This gate may cost money, and spending is paused.\nNext: ghost-es resume")
        if shortfall := month_shortfall(workspace.state, workspace.settings, clock.now()):
            raise Gated(shortfall)
    run = f"gate-{new_run_id(workspace.log)}"
    directory = workspace.home.gates / run
    while directory.exists():  # a trial that ended in a Fault logged nothing, so the chain has not moved
        directory = directory.with_name(f"{directory.name}+")
    directory.mkdir(parents=True)

    timer_is_on = occasion == "asked for" and workspace.has_passed("timer")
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


class TrialResult(msgspec.Struct):
    sandbox: str = ""
    gaps: str = ""
    failure: str = ""
    fault: str = ""


def trial(
    workspace: Workspace, seat: Seat, sandbox: Sandbox, supplier: Supplier, directory: Path, result: TrialResult
) -> None:
    result.sandbox, result.gaps = sandbox.name, sandbox.gaps()
    if escaped := sandbox.escapes(directory):
        raise AttemptFailed(f"Under {sandbox.name}, a ghost could {' and '.join(escaped)}.")
    plan = Plan(text="Count how many results are inexact.", seat="", expander="")
    text = compose_spec(TRIVIAL_IDEA, plan, offer=describe_offer(sandbox, None, ()))
    supplies = supplier.supplies(BuildInputs(), None)
    write_atomically(directory / "spec.md", text)
    timeout_s, budget = seconds(workspace.config.build.timeout), budget_for(workspace, directory.name, "gate")
    with (directory / "raw.log").open("wb", buffering=0) as raw_log:
        task = BuildTask(
            idea=TRIVIAL_IDEA,
            spec=text,
            directory=directory / "build",
            supplies=supplies,
            raw_log=raw_log,
            timeout_s=timeout_s,
            budget=budget,
        )
        seat_builds(lambda: seat.build(task), task.directory)
    Experiment(sandbox, task.directory, supplies, timeout_s).run(directory / "evidence.txt")
