"""Stage 3: the pipeline runs the experiment itself, twice. Only that output is evidence."""

import platform
import shutil
from pathlib import Path
from typing import cast, get_args

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.config import seconds
from ghost_es.errors import AttemptFailed
from ghost_es.files import is_plain_file, tree_sha256, write_atomically
from ghost_es.pipeline import scrutiny
from ghost_es.pipeline.build import require_space
from ghost_es.pipeline.evidence import measured_lines, remarks, verdict_in
from ghost_es.pipeline.provisions import node_modules_in, supplies_for
from ghost_es.pipeline.run import Run
from ghost_es.pipeline.sources import sources
from ghost_es.sandbox import Supplies
from ghost_es.text import one_line, printable, redact

MAX_EVIDENCE_BYTES = 4 << 20
SECOND_RUN = "evidence-again.txt"


def rerun(run: Run) -> None:
    app, history = run.app, run.history
    assert history.build
    if history.evidence:
        app.log.append(e.EvidenceReused(key=run.key, run=run.id))
        return
    directory, file = app.home.path(history.build.path), run.directory / "evidence.txt"
    supplies = supplies_for(app, history.provisions, history.plan.document if history.plan else None)
    with app.reporter.step("Running the experiment, offline"), node_modules_in(directory, supplies):
        verdict = run_experiment(app, directory, file, supplies)
        output = file.read_text(encoding="utf-8")
        for line in [*measured_lines(output)[-10:], f"verdict={verdict}"]:
            app.reporter.note(one_line(line, 160))
        doubts = scrutiny.doubts(output, sources(directory)) + _second_opinion(run, directory, verdict, supplies)
        for doubt in doubts:
            app.reporter.note(f"weak evidence: {doubt}")
    evidence = e.Evidence(
        file=app.home.file(file),
        tree_sha256=tree_sha256(directory),
        verdict=verdict,
        platform=f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        level="weak" if doubts else "simulated" if remarks("assumes", output) else "measured",
        doubts=tuple(doubts),
        second_run=app.home.file(again) if (again := run.directory / SECOND_RUN).exists() else None,
    )
    app.log.append(e.EvidenceMeasured(key=run.key, run=run.id, evidence=evidence))


def run_experiment(app: App, directory: Path, evidence_file: Path, supplies: Supplies) -> e.Verdict:
    """A builder's failure never confirms a rejection: without a measurement and a verdict, the attempt has failed."""
    if not is_plain_file(directory / "run.sh"):
        raise AttemptFailed("The build left no run.sh.")
    finished = app.jail.run(
        [*_interpreter(directory / "run.sh"), "run.sh"],
        workdir=directory,
        timeout_s=seconds(app.config.build.timeout),
        supplies=supplies,
        max_output_bytes=MAX_EVIDENCE_BYTES,
    )
    output = redact(printable(finished.text))
    write_atomically(evidence_file, output)
    if finished.stopped:
        raise AttemptFailed(f"run.sh was stopped at its {finished.stopped} limit.")
    if finished.code:
        require_space(directory)
        raise AttemptFailed(f"run.sh exited with code {finished.code}: {redact(finished.last_line)}")
    if not measured_lines(output):
        raise AttemptFailed("run.sh measured nothing: it printed no name=value line.")
    if (verdict := verdict_in(output)) not in get_args(e.Verdict):
        raise AttemptFailed("run.sh did not end with verdict=confirmed, refuted, mixed or inconclusive.")
    return cast(e.Verdict, verdict)


def _second_opinion(run: Run, directory: Path, verdict: e.Verdict, supplies: Supplies) -> list[str]:
    try:
        again = run_experiment(run.app, directory, run.directory / SECOND_RUN, supplies)
    except AttemptFailed:
        return ["The experiment failed when it was run a second time."]
    return [] if again == verdict else [f"A second run came out {again} instead."]


def _interpreter(script: Path) -> list[str]:
    """Builders often forget chmod, so the first line is honoured without it."""
    with script.open("rb") as file:
        first_line = printable(file.readline(200).decode(errors="replace"))
    named = first_line[2:].split() if first_line.startswith("#!") else []
    # Through env, so that a missing interpreter is the build's failure rather than the machine's.
    return ["env", *(named or ["bash" if shutil.which("bash", path="/usr/bin:/bin") else "sh"])]
