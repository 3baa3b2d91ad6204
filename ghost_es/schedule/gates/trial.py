"""The half of the executor gate that runs with nobody there, in a process of its own."""

from pathlib import Path

import msgspec

from ghost_es.core.config import seconds
from ghost_es.core.errors import AttemptFailed
from ghost_es.core.events import BuildInputs, Plan
from ghost_es.core.idea import Idea
from ghost_es.money.budget import budget_for
from ghost_es.pipeline import offer, spec
from ghost_es.pipeline.build import seat_builds
from ghost_es.pipeline.experiment import Experiment
from ghost_es.ports.sandbox import Sandbox
from ghost_es.ports.seats import BuildTask, Seat
from ghost_es.ports.supplies import Supplier
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace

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
    method, instrument = seat.trial_method
    plan = Plan(text="Count how many results are inexact.", method=method, instrument=instrument, seat="", expander="")
    text = spec.compose(TRIVIAL_IDEA, plan, offer=offer.describe(sandbox, None, ()))
    supplies = supplier.supplies(BuildInputs(), None)
    write_atomically(directory / "spec.md", text)
    timeout_s, budget = seconds(workspace.config.build.timeout), budget_for(workspace, directory.name, "gate")
    with (directory / "raw.log").open("wb", buffering=0) as raw_log:
        task = BuildTask(
            idea=TRIVIAL_IDEA,
            spec=text,
            instrument=instrument,
            directory=directory / "build",
            supplies=supplies,
            raw_log=raw_log,
            timeout_s=timeout_s,
            budget=budget,
        )
        seat_builds(seat, task)
    Experiment(sandbox, task.directory, supplies, timeout_s).run(directory / "evidence.txt")
