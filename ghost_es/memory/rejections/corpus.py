"""A check should know of a document that was added since the last run, without paying for a scan each time."""

from contextlib import suppress

from ghost_es.backlog import team
from ghost_es.backlog.sync import documents, sync
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import UsageError
from ghost_es.intake import File
from ghost_es.provenance.adoption import adopt_if_possible
from ghost_es.storage.log import CANNOT_WRITE
from ghost_es.storage.workspace import Workspace


def refresh(workspace: Workspace) -> None:
    """A home that holds only recorded rejections needs no corpus, so a missing one is no error here."""
    note, log = workspace.home.cache / "corpus-stamp", workspace.log
    adopt_if_possible(workspace)
    with suppress(OSError, UsageError):
        with log.impatiently():
            team.share(workspace)
        digests = (File(path.name, path) for path in sorted(workspace.home.digests.glob("*.md")))
        files = fingerprint(ascii([(file.source, file.stamp()) for file in (*documents(workspace), *digests)]))
        if note.exists() and note.read_text() == f"{files} {log.state.rejections.last_change()}":
            return
        with log.impatiently():
            sync(workspace)
        note.write_text(f"{files} {log.state.rejections.last_change()}")


def refresh_or_pretend(workspace: Workspace) -> None:
    """If the log is locked or read-only, the workspace goes on with a copy of it in memory."""
    if not workspace.log.state.rejections.last_change() and workspace.config.corpus:
        documents(workspace)  # with nothing on record, a missing corpus would allow anything
    try:
        refresh(workspace)
    except CANNOT_WRITE:
        workspace.log, workspace.dry_run = workspace.log.copy(), True
        with suppress(OSError, UsageError):
            sync(workspace)
