"""Reading the log back: as it stood at some time, or checked from end to end."""

from ghost_es import events as e
from ghost_es.errors import GhostError
from ghost_es.files import is_plain_file, sha256_of
from ghost_es.home import Home
from ghost_es.log import BrokenLog, Log
from ghost_es.projections import TABLES, State


def state_at(log: Log, at: int) -> State:
    """Order is by sequence, so this is the log up to its first event after `at`."""
    past = Log()
    with log.snapshot(), past.transaction() as state:
        for record in log.records():
            if record.at > at:
                break
            state.apply(record)
    return state


def first_fault(log: Log, home: Home) -> str | None:
    """Checks the chain, every transition, the projections and the ghosts' files."""
    fresh, files = Log(), set()
    with log.snapshot(), fresh.transaction() as state:
        try:
            for record in log.records():
                try:
                    state.apply(record)
                except (GhostError, KeyError) as refusal:
                    raise BrokenLog(record.seq, f"is not a step that its key could take ({refusal})") from None
                files.update(_files_of(record.event))
        except BrokenLog as broken:
            return str(broken)
        for table in TABLES:
            rows = f"SELECT * FROM {table} ORDER BY 1"
            if list(log.db.execute(rows)) != list(fresh.db.execute(rows)):
                return f"The table {table} differs from what the events imply. Drop it, and it is folded again."
    for file in sorted(files, key=lambda file: file.path):
        path = home.path(file.path)
        if is_plain_file(path) and sha256_of(path) != file.sha256:  # a person may delete a ghost, but not edit one
            return f"{file.path} was changed after it was logged. Restore it from a backup."
    return None


def _files_of(event: e.Event) -> list[e.File]:
    match event:
        case e.SpecExpanded() | e.SpecReused():
            return [event.spec]
        case e.BuildFinished():
            return [event.raw_log, event.build.transcript]
        case e.EvidenceMeasured():
            return [event.evidence.file]
        case e.MemoryDistilled() | e.MemoryRedistilled() | e.LessonConsolidated():
            return [event.draft.file]
    return []
