"""Stage 3: the pipeline runs the experiment itself, twice. Only that output is evidence."""

import platform

from ghost_es.core import events as e
from ghost_es.core.config import seconds
from ghost_es.core.errors import AttemptFailed
from ghost_es.core.text import one_line
from ghost_es.pipeline import scrutiny
from ghost_es.pipeline.evidence import measured_lines, remarks
from ghost_es.pipeline.experiment import Experiment
from ghost_es.pipeline.run import Run
from ghost_es.pipeline.sources import sources
from ghost_es.ports.sandbox import Sandbox
from ghost_es.ports.supplies import Supplier
from ghost_es.storage.files import tree_sha256

SECOND_RUN = "evidence-again.txt"


def rerun(run: Run, sandbox: Sandbox, supplier: Supplier) -> None:
    workspace, history = run.workspace, run.history
    assert history.build
    if history.evidence:
        workspace.log.append(e.EvidenceReused(key=run.key, run=run.id))
        return
    directory, file = workspace.home.path(history.build.path), run.directory / "evidence.txt"
    supplies = supplier.supplies(history.inputs, history.plan.document if history.plan else None)
    experiment = Experiment(sandbox, directory, supplies, seconds(workspace.config.build.timeout))
    with workspace.reporter.step("Running the experiment, offline"):
        verdict = experiment.run(file)
        output = file.read_text(encoding="utf-8")
        for line in [*measured_lines(output)[-10:], f"verdict={verdict}"]:
            workspace.reporter.note(one_line(line, 160))
        doubts, again = scrutiny.doubts(output, sources(directory)), run.directory / SECOND_RUN
        try:
            second_verdict, second_run = experiment.run(again), workspace.home.file(again)
            doubts += [f"A second run came out {second_verdict} instead."] * (second_verdict != verdict)
        except AttemptFailed:
            second_run = None
            doubts.append("The experiment failed when it was run a second time.")
        for doubt in doubts:
            workspace.reporter.note(f"weak evidence: {doubt}")
    evidence = e.Evidence(
        file=workspace.home.file(file),
        tree_sha256=tree_sha256(directory),
        verdict=verdict,
        platform=f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        level="weak" if doubts else "simulated" if remarks("assumes", output) else "measured",
        doubts=tuple(doubts),
        second_run=second_run,
    )
    workspace.log.append(e.EvidenceMeasured(key=run.key, run=run.id, evidence=evidence))
