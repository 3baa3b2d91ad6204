"""Stage 2: one seat builds the ghost. Files count; talk does not."""

import shutil
from pathlib import Path

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.config import seconds
from ghost_es.errors import AttemptFailed, Fault
from ghost_es.files import is_plain_file, plain_files, write_atomically
from ghost_es.idea import Idea
from ghost_es.money.purse import Purse
from ghost_es.pipeline import transcript
from ghost_es.pipeline.run import Run
from ghost_es.seats import Job
from ghost_es.text import size

MIN_FREE_BYTES = 20_000_000
BALLAST_BYTES = 500_000


def build(run: Run) -> None:
    app, history = run.app, run.history
    assert history.plan and history.spec
    seat = app.config.build.identity
    if history.plan.seat != seat:
        raise Fault("The seat was changed while this run was under way.\nStart it afresh with: ghost-es run")
    require_space(app.home.root)
    if not app.home.ballast.exists():
        write_atomically(app.home.ballast, " " * BALLAST_BYTES)
    app.seat.prepare()
    app.log.append(e.BuildStarted(key=run.key, run=run.id, seat=seat, sandbox=app.jail.sandbox.name))
    with app.reporter.step(f"Building the ghost in {run.directory / 'build'}"):
        spec, purse = app.home.read(history.spec), run.purse("build")
        files = seat_builds(app, run.directory, run.idea, spec, history.plan.method, purse, history.failure)
    _record(run, files)


def adopt_build(run: Run) -> bool:
    """Records a build that finished just before a crash. Only a seat that ended well leaves a transcript."""
    files = list(plain_files(run.directory / "build"))
    if not (files and all(is_plain_file(run.directory / name) for name in ("transcript.txt", "raw.log"))):
        return False
    _record(run, files)
    return True


def _record(run: Run, files: list[Path]) -> None:
    app, plan = run.app, run.history.plan
    assert plan
    built = e.Build(
        path=f"ghosts/{run.id}/build",
        seat=plan.seat,
        files=len(files),
        lines=sum(map(_lines_in, files)),
        transcript=app.home.file(run.directory / "transcript.txt"),
    )
    raw_log = app.home.file(run.directory / "raw.log")
    app.log.append(e.BuildFinished(key=run.key, run=run.id, build=built, raw_log=raw_log))


def seat_builds(
    app: App, ghost: Path, idea: Idea, spec: str, method: str, purse: Purse, last_failure: str = ""
) -> list[Path]:
    """Leaves build/, raw.log and transcript.txt in `ghost`, and returns the files that were built."""
    directory = ghost / "build"
    directory.mkdir(parents=True)
    with (ghost / "raw.log").open("wb", buffering=0) as raw_log:
        job = Job(
            idea=idea,
            spec=spec,
            method=method,
            last_failure=last_failure,
            directory=directory,
            raw_log=raw_log,
            timeout_s=seconds(app.config.build.timeout),
            purse=purse,
        )
        account = transcript.clean(app.seat.build(job))
    write_atomically(ghost / "transcript.txt", account)
    files = list(plain_files(directory))
    if not files:
        require_space(ghost)
        raise AttemptFailed(f"The seat wrote no files. What it said is in {ghost.parent.name}/{ghost.name}/raw.log.")
    return files


def require_space(folder: Path) -> None:
    """On a full disk any build fails, and that is not the idea's fault."""
    if (free := shutil.disk_usage(folder).free) < MIN_FREE_BYTES:
        raise Fault(f"The disk is full: {size(free)} is free in {folder}.\nFree some space, then run this again.")


def _lines_in(path: Path) -> int:
    with path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"") if b"\0" not in block)
