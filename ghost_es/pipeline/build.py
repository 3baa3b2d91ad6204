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
from ghost_es.pipeline.provisions import gather, node_modules_in, supplies_for
from ghost_es.pipeline.run import Run
from ghost_es.sandbox import Supplies
from ghost_es.seats import DECLINED_FILE, Job
from ghost_es.seats.ending import decline_for
from ghost_es.text import size

MIN_FREE_BYTES = 20_000_000
BALLAST_BYTES = 500_000


def build(run: Run) -> None:
    app, history = run.app, run.history
    assert history.plan and history.spec
    seat = app.config.build.identity
    if history.plan.seat != seat or history.plan.offer not in ("", app.config.build.offer):
        raise Fault("[build] was changed while this run was under way.\nStart it afresh with: ghost-es run")
    require_space(app.home.root)
    if not app.home.ballast.exists():
        write_atomically(app.home.ballast, " " * BALLAST_BYTES)
    app.seat.prepare()
    provisions = gather(app, history.plan)
    supplies, sandbox = supplies_for(app, provisions, history.plan.document), app.jail.sandbox.name
    app.log.append(e.BuildStarted(key=run.key, run=run.id, seat=seat, sandbox=sandbox, provisions=provisions))
    with app.reporter.step(f"Building the ghost in {run.directory / 'build'}"):
        spec, purse = app.home.read(history.spec), run.purse("build")
        files = seat_builds(app, run.directory, run.idea, spec, history.plan.method, purse, supplies, history.failure)
    _record(run, files)


def adopt_build(run: Run) -> None:
    """Records a build that finished just before a crash. Only a seat that ended well leaves a transcript."""
    _heed_a_decline(run.directory / "build")
    files = list(plain_files(run.directory / "build"))
    if not (files and all(is_plain_file(run.directory / name) for name in ("transcript.txt", "raw.log"))):
        raise AttemptFailed("The build was cut off by a crash.")
    _record(run, files)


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
    app: App, ghost: Path, idea: Idea, spec: str, method: str, purse: Purse, supplies: Supplies, last_failure: str = ""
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
            supplies=supplies,
            raw_log=raw_log,
            timeout_s=seconds(app.config.build.timeout),
            purse=purse,
        )
        try:
            with node_modules_in(directory, supplies):
                account = transcript.clean(app.seat.build(job))
        except (AttemptFailed, Fault):
            _heed_a_decline(directory)
            raise
    write_atomically(ghost / "transcript.txt", account)
    _heed_a_decline(directory)
    files = list(plain_files(directory))
    if not files:
        require_space(ghost)
        raise AttemptFailed(f"The seat wrote no files. What it said is in {ghost.parent.name}/{ghost.name}/raw.log.")
    return files


def _heed_a_decline(directory: Path) -> None:
    if is_plain_file(note := directory / DECLINED_FILE):
        with note.open(encoding="utf-8", errors="replace") as file:
            raise decline_for(file.read(10_000))


def require_space(folder: Path) -> None:
    """On a full disk any build fails, and that is not the idea's fault."""
    if (free := shutil.disk_usage(folder).free) < MIN_FREE_BYTES:
        raise Fault(f"The disk is full: {size(free)} is free in {folder}.\nFree some space, then run this again.")


def _lines_in(path: Path) -> int:
    with path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"") if b"\0" not in block)
