"""Stage 2: one seat builds the ghost. Files count; talk does not."""

import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import events as e
from ghost_es.core.config import seconds
from ghost_es.core.errors import AttemptFailed, Fault, PlanFailed
from ghost_es.core.text import keep_ends, printable, redact, size
from ghost_es.pipeline import Run
from ghost_es.pipeline.expand.answer import faults_in
from ghost_es.ports.models import Turn
from ghost_es.ports.sandbox import Sandbox, Supplier
from ghost_es.ports.seats import DECLINED_FILE, PACKAGES_FILE, BuildTask, Seat, decline_for
from ghost_es.projections.keys import Key
from ghost_es.storage.files import disk_bytes, is_plain_file, plain_files, tree_sha256, write_atomically
from ghost_es.storage.home import Home
from ghost_es.storage.scratch import copy_tree, remove_tree, scratch_folder

MIN_FREE_BYTES = 20_000_000
SPARE_BYTES = 500_000
MAX_PACKAGE_REQUESTS = 2
MAX_TRANSCRIPT_CHARS = 1_000_000
MAX_LINE_CHARS = 4000
_REDRAW = re.compile(r".*(?:\r|\x1b\[[012]?G|\x1b\[[12]K)(?=.)")  # only what was drawn last stays on a screen
_RUBBED_OUT = re.compile(r"[^\x08]\x08")
_CHROME = re.compile(
    r"""
      ^\s*[\u2800-\u28ff✢✳✶✻✽◐◓◑◒⏳⌛]                                  # a spinner
    | ^[\s\u2500-\u259f]+$                                             # a box's edge
    | [\u2588-\u2593━]{4,} | \[[=\#>\-. ]{8,}\]\s*\d+%                  # a progress bar
    | \b(esc|ctrl[+-]c)\ to\ (interrupt|cancel|stop|exit) | \?\ for\ shortcuts
    | ^\W*(thinking|working|loading|waiting|processing|generating)\s*(\.\.\.|…)[\W\ds]*$
    | ^\W*(tokens?(\ used)?|context(\ left)?|total\ cost)\s*:\s*\$?\d | [↑↓]\s*[\d.,]+k?\ tokens
    | ^\s*\[(status|progress)\]
    | ^\s*\{.*"cost_usd"
    """,
    re.VERBOSE | re.IGNORECASE,
)


def build(run: Run, seat: Seat, sandbox: Sandbox, supplier: Supplier) -> None:
    history, plan, chosen = run.history, run.plan, run.config.build
    assert history.spec
    is_for_this_seat = plan.offer == chosen.offer if plan.offer else plan.seat == chosen.choice
    if not is_for_this_seat:
        raise Fault("[build] was changed while this run was under way.\nStart it afresh with: ghost-es run")
    require_space(run.home.root)
    if not run.home.spare_space.exists():
        write_atomically(run.home.spare_space, " " * SPARE_BYTES)
    seat.prepare()
    inputs = replace(supplier.gather(plan.packages), diff=plan.diff)
    supplies = supplier.supplies(inputs, plan.document)
    steps = _take_up_suspended(run)
    run.log.append(e.BuildStarted(key=run.key, run=run.id, seat=plan.seat, sandbox=sandbox.name, inputs=inputs))
    with (
        run.reporter.step(f"Building the ghost in {run.workdir}"),
        (run.directory / "raw.log").open("wb", buffering=0) as raw_log,
        scratch_folder() as tmp,
    ):
        task = BuildTask(
            idea=run.idea,
            spec=run.home.read(history.spec) + ("" if steps is None else f"\n{prompts.render('resumed')}\n"),
            last_failure=history.failure,
            directory=run.workdir,
            supplies=replace(supplies, tmp=tmp),
            raw_log=raw_log,
            timeout_s=seconds(chosen.timeout),
            budget=run.budget("build"),
            steps=steps or [],
        )
        try:
            files = seat_builds(lambda: _with_packages_on_request(run, seat, task, supplier), run.workdir)
        except (Fault, KeyboardInterrupt):
            with suppress(OSError):  # on a full disk, there is no keeping it
                _suspend(run, task)
            raise
    record_build(run, files)


def seat_builds(work: Callable[[], str], directory: Path) -> list[Path]:
    """Leaves transcript.txt beside the build's directory, and returns the files that were built."""
    ghost = directory.parent
    directory.mkdir(exist_ok=True)
    try:
        said = clean(work())
    except (AttemptFailed, Fault):
        heed_a_decline(directory)
        raise
    write_atomically(ghost / "transcript.txt", said)
    heed_a_decline(directory)
    if files := list(plain_files(directory)):
        return files
    require_space(ghost)
    raise AttemptFailed(f"The seat wrote no files. What it said is in {ghost.parent.name}/{ghost.name}/raw.log.")


def heed_a_decline(directory: Path) -> None:
    if is_plain_file(note := directory / DECLINED_FILE):
        with note.open(encoding="utf-8", errors="replace") as file:
            raise decline_for(file.read(10_000))


def record_build(run: Run, files: list[Path]) -> None:
    transcript, raw_log = (run.home.file(run.directory / name) for name in ("transcript.txt", "raw.log"))
    path, lines = f"ghosts/{run.id}/build", sum(map(_lines_in, files))
    built = e.Build(path=path, seat=run.plan.seat, files=len(files), lines=lines, transcript=transcript)
    run.log.append(e.BuildFinished(key=run.key, run=run.id, build=built, raw_log=raw_log))


def _lines_in(path: Path) -> int:
    with path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"") if b"\0" not in block)


def _with_packages_on_request(run: Run, seat: Seat, task: BuildTask, supplier: Supplier) -> str:
    """A builder that asks for packages is started again where it stopped, and told what came of that."""
    wanted, request = run.plan.packages, task.directory / PACKAGES_FILE
    said = [seat.build(task)]
    for number in range(1, MAX_PACKAGE_REQUESTS + 2):
        if not is_plain_file(request) or is_plain_file(task.directory / DECLINED_FILE):
            break
        with request.replace(run.directory / f"packages-{number}.txt").open(errors="replace") as file:
            asked = tuple(line.strip() for line in file.read(10_000).splitlines() if line.strip()[:1] not in ("", "#"))
        if number <= MAX_PACKAGE_REQUESTS:
            refusal = _install(run, supplier, (*dict.fromkeys([*wanted, *asked]),))
        elif task.steps:  # a seat that works in steps was stopped for this, so it must be told
            refusal = "No more can be asked for."
        else:
            break
        if not refusal and (inputs := run.history.inputs):
            wanted += asked
            task = replace(task, supplies=replace(supplier.supplies(inputs, run.plan.document), tmp=task.supplies.tmp))
        told = prompts.render("packages", asked=asked, refusal=refusal, requests_left=MAX_PACKAGE_REQUESTS - number)
        if task.steps:
            task.steps[-1] = Turn(task.steps[-1].answer, f"{task.steps[-1].reply}\n{told}")
            said = [seat.build(task)]
        else:
            task = replace(task, spec=f"{task.spec}\n{told}\n")
            said.append(seat.build(task))
    return "\n".join(said)


def _install(run: Run, supplier: Supplier, wanted: tuple[str, ...]) -> str:
    """Returns why not, if they were refused."""
    if not (registries := run.config.build.packages):
        return "This home allows no packages."
    if faults := faults_in(wanted, registries):
        return " ".join(faults[:3])
    try:
        packages = supplier.gather(wanted).packages
    except PlanFailed as failure:
        return str(failure)
    inputs = replace(run.history.inputs or e.BuildInputs(), packages=packages)
    run.log.append(e.PackagesAdded(key=run.key, run=run.id, inputs=inputs))
    return ""


def _suspend(run: Run, task: BuildTask) -> None:
    has_paid_files = task.budget.has_spent() and any(plain_files(task.directory))
    if task.steps or has_paid_files:
        steps, path = run.save("steps.json", msgspec.json.encode(task.steps)), f"ghosts/{run.id}/build"
        tree = tree_sha256(task.directory)
        run.log.append(e.BuildSuspended(key=run.key, run=run.id, path=path, tree_sha256=tree, steps=steps))


def _take_up_suspended(run: Run) -> list[Turn] | None:
    """Copies its files, since the ghost that was cut off stays as it is. None if the build starts from nothing."""
    home, suspended = run.home, run.history.suspended
    if not (suspended and home.is_as_logged(suspended.steps)):
        return None
    if tree_sha256(earlier := home.path(suspended.path)) != suspended.tree_sha256:
        return None
    remove_tree(run.workdir)  # what a crash left of this very copy
    with suppress(OSError):  # one that had no files yet may have no folder
        copy_tree(earlier, run.workdir)
    run.reporter.note(f"going on from {suspended.path}")
    return msgspec.json.decode(home.read(suspended.steps), type=list[Turn])


def require_space(folder: Path) -> None:
    """On a full disk any build fails, and that is not the idea's fault."""
    if (free := shutil.disk_usage(folder).free) < MIN_FREE_BYTES:
        raise Fault(f"The disk is full: {size(free)} is free in {folder}.\nFree some space, then run this again.")


def disk_filler(run: Run) -> str:
    """The build's path, if the disk is full and the build took most of the room that there was."""
    home, history = run.home, run.history
    path = history.build.path if history.build else f"ghosts/{run.id}/build"
    has_filled = shutil.disk_usage(home.root).free < MIN_FREE_BYTES <= run.free_bytes_at_first
    if not (has_filled and history.state in ("building", "built")):
        return ""
    return path if disk_bytes(home.path(path)) > run.free_bytes_at_first / 2 else ""


def build_is_as_logged(home: Home, history: Key) -> bool:
    """Until it has been measured, run.sh may have changed it, so it need only be there."""
    assert history.build
    build = home.path(history.build.path)
    return build.is_dir() and (not history.evidence or tree_sha256(build) == history.evidence.tree_sha256)


def clean(raw: str) -> str:
    lines = (_as_last_drawn(line) for line in keep_ends(raw, MAX_TRANSCRIPT_CHARS).split("\n"))
    kept = (line for line, _ in groupby(line for line in lines if not _CHROME.search(line)))
    return redact("\n".join(kept)).strip() + "\n"


def _as_last_drawn(line: str) -> str:
    line = line.rstrip("\r")
    if overwritten := _REDRAW.match(line):
        line = line[overwritten.end() :]
    return printable(_RUBBED_OUT.sub("", line[:MAX_LINE_CHARS])).rstrip()
