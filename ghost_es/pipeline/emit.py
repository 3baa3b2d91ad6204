"""Stage 6: the memory goes to the sink, once."""

from pathlib import PurePosixPath

from ghost_es import events as e
from ghost_es.errors import Fault
from ghost_es.files import is_plain_file, sha256_of, write_atomically
from ghost_es.pipeline.run import Run
from ghost_es.provenance.marking import file_name
from ghost_es.provenance.sink import check_sink


def emit(run: Run) -> None:
    app, draft = run.app, run.app.log.state.memories[run.id].draft
    check_sink(app.config, app.home)  # a link may have been swapped in since the run began
    if sha256_of(app.home.path(draft.path)) != draft.sha256:
        raise Fault(f"{draft.path} was changed after it was validated, so it was not emitted.\nUndo the change.")
    target = app.home.path(_destination(run))
    if not (target.exists() or target.is_symlink()):
        write_atomically(target, app.home.read(draft))
    if not adopt(run):
        raise Fault(f"{target} exists, and is not this run's memory.\nMove it out of the sink, then: ghost-es run")


def adopt(run: Run) -> bool:
    """Records the memory as emitted if it is in the sink, whether it got there just now or before a crash."""
    history = run.history
    if history.state != "distilled":
        return False
    assert history.evidence
    memory = e.File(_destination(run), run.app.log.state.memories[run.id].draft.sha256)
    target = run.app.home.path(memory.path)
    if not is_plain_file(target) or sha256_of(target) != memory.sha256:
        return False
    run.app.log.append(e.MemoryEmitted(key=run.key, run=run.id, memory=memory, verdict=history.evidence.verdict))
    return True


def _destination(run: Run) -> str:
    sink, home = run.app.sink, run.app.home.root
    folder = sink.relative_to(home) if sink.is_relative_to(home) else run.app.config.sink
    return str(PurePosixPath(folder, file_name(run.idea.title, run.id)))
