"""Going on with a run that the log shows as open. Unless it was waiting, its process died."""

from collections.abc import Iterator

from ghost_es.core import events as e
from ghost_es.core.errors import AttemptFailed
from ghost_es.core.machine import KeyState
from ghost_es.decisions import queue
from ghost_es.decisions.decide import Outcome
from ghost_es.pipeline import Run, ending
from ghost_es.pipeline.build import build_is_as_logged, heed_a_decline, record_build
from ghost_es.pipeline.emit import record_if_in_the_sink
from ghost_es.projections import State
from ghost_es.projections.keys import Key
from ghost_es.projections.rejections import MAY_HAVE_SHIPPED
from ghost_es.provenance.marking import file_name
from ghost_es.storage.files import discard_partials, is_plain_file, plain_files
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

MAX_CRASHES = 3
STAGE_AFTER: dict[KeyState, e.Stage] = {
    "started": "expand",
    "specified": "build",
    "building": "build",
    "built": "rerun",
    "measured": "distil",
    "drafted": "review",
    "distilled": "emit",
}


def end_if_overtaken(run: Run) -> Outcome | None:
    """Its memory may have reached the sink just before the crash, or a person may have ruled on its idea since."""
    if record_if_in_the_sink(run):
        return ending.emitted(run)
    discard_partials(run.workspace.sink, file_name(run.idea.title, run.id))  # this run may never write there again
    if (ruled_as := run.state.rejections[run.key].ruled_as) in MAY_HAVE_SHIPPED:
        return ending.abort(run, f"Its rejection was {ruled_as} meanwhile, so it may have shipped.", interrupted=True)
    if not run.history.evidence and (why := queue.why_held(run.idea, run.config.build)):
        return ending.abort(run, f"[build] was changed meanwhile, and {why}.", interrupted=True)
    return None


def write_off_lost_work(workspace: Workspace, key: str) -> bool:
    """People delete and edit the files that a run goes on from. Returns whether one must be made again.

    That is the earliest, since all that followed from it is made again too. An open run is given up.
    """
    state = workspace.state
    for what, path in _lost(workspace.home, state, state.keys[key]):
        workspace.reporter.warn(reason := f"{path} is gone or was changed, so the {what} is made again.")
        open_run = state.schedule.get().open_run
        given_up = [e.RunAborted(key=key, run=open_run.run, reason=reason)] if open_run else []
        workspace.log.append(*given_up, e.WorkLost(key=key, what=what, reason=reason))
        return True
    return False


def resume(run: Run) -> None:
    """Raises AttemptFailed for a build that was cut off, and for a stage that keeps crashing."""
    open_run = run.state.schedule.get().open_run
    assert open_run
    if run.history.state == "building":
        _record_a_finished_build(run)
        return
    crashed_in = None if open_run.waiting_for else STAGE_AFTER[run.history.state]
    if crashed_in and open_run.crashes.get(crashed_in, 0) + 1 >= MAX_CRASHES:
        raise AttemptFailed(f"The {crashed_in} stage crashed {MAX_CRASHES} times.")
    run.log.append(e.RunResumed(key=run.key, run=run.id, crashed_in=crashed_in))


def _record_a_finished_build(run: Run) -> None:
    """Only a seat that ended well leaves a transcript."""
    heed_a_decline(run.workdir)
    files = list(plain_files(run.workdir))
    if not (files and all(is_plain_file(run.directory / name) for name in ("transcript.txt", "raw.log"))):
        raise AttemptFailed("The build was cut off by a crash.")
    record_build(run, files)


def _lost(home: Home, state: State, history: Key) -> Iterator[tuple[e.Work, str]]:
    if history.state == "specified" and history.spec and not home.is_as_logged(history.spec):
        yield "spec", history.spec.path
    if history.build and not build_is_as_logged(home, history):
        yield "build", history.build.path
    for file in filter(None, (history.evidence.file, history.evidence.second_run) if history.evidence else ()):
        if not home.is_as_logged(file):
            yield "evidence", file.path
    if history.state == "drafted" and history.draft and not home.is_as_logged(history.draft.file):
        yield "draft", history.draft.file.path
    if history.state == "distilled" and not home.is_as_logged(draft := state.memories[history.run].draft.file):
        yield "draft", draft.path
