"""What a check knows of the documents: new ones, without a scan each time, and those written with the proposal."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ghost_es.backlog import team
from ghost_es.backlog.sync import documents, sync
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import GhostError, UsageError
from ghost_es.core.idea import DOCUMENT_SUFFIXES, Rejection
from ghost_es.intake import File
from ghost_es.intake.plans import written_together
from ghost_es.intake.source import Source, Unreadable
from ghost_es.provenance.adoption import adopt_if_possible
from ghost_es.storage.log import CANNOT_WRITE
from ghost_es.storage.workspace import Workspace

TEMPLATE_FROM_DOCUMENTS = 3


def refresh(workspace: Workspace) -> None:
    """A home that holds only recorded rejections needs no corpus, so a missing one is no error here."""
    home, log = workspace.home, workspace.log
    adopt_if_possible(workspace)
    with suppress(OSError, UsageError):
        with log.impatiently():
            team.share(workspace)
        digests = (File(path.name, path) for path in sorted(home.digests.glob("*.md")))
        files = fingerprint(ascii([(file.source, file.stamp()) for file in (*documents(workspace), *digests)]))
        if home.noted("corpus-stamp") == f"{files} {log.state.rejections.last_change()}":
            return
        with log.impatiently():
            sync(workspace)
        home.note("corpus-stamp", f"{files} {log.state.rejections.last_change()}")


def refresh_or_pretend(workspace: Workspace) -> None:
    """If the log is locked or read-only, the workspace goes on with a copy of it in memory."""
    if not workspace.state.rejections.last_change() and workspace.config.corpus:
        documents(workspace)  # with nothing on record, a missing corpus would allow anything
    try:
        refresh(workspace)
    except CANNOT_WRITE:
        workspace.log, workspace.dry_run = workspace.log.copy(), True
        with suppress(OSError, UsageError):
            sync(workspace)


def written_with(workspace: Workspace, paths: Iterable[Path]) -> set[str]:
    """The sources, as `ignoring` takes them, of these documents and of those that were written with them."""
    if not (own := [path.resolve() for path in paths if path.suffix.lower() in DOCUMENT_SUFFIXES]):
        return set()
    sources = _sources(workspace, workspace.state.rejections.last_change())
    return {source for source, path in sources.items() if any(written_together(path, each) for each in own)}


@lru_cache(maxsize=1)
def _sources(workspace: Workspace, _version: int) -> dict[str, Path]:
    sources = {idea.source for idea in workspace.state.ideas.all() if idea.source}
    return {source: workspace.home.path(source).resolve() for source in sources}


def is_from_a_template(workspace: Workspace, sentence: str, document: Path | None, matched: list[Rejection]) -> bool:
    """Whether it stands word for word in several unrelated documents, of the corpus or beside this one."""
    own = document.resolve() if document else None
    wanted = re.compile(rb"\s+".join(map(re.escape, sentence.encode().split())))
    holders = {path for path, text in _texts(workspace, own.parent if own else None).items() if wanted.search(text)}
    holders -= {workspace.home.path(each.source.rpartition(":")[0]).resolve() for each in matched}
    return len([path for path in holders if not (own and written_together(path, own))]) >= TEMPLATE_FROM_DOCUMENTS


@lru_cache(maxsize=1)
def _texts(workspace: Workspace, folder: Path | None) -> dict[Path, bytes]:
    paths = {path for path in folder.glob("*") if path.suffix.lower() in DOCUMENT_SUFFIXES} if folder else set()
    with suppress(OSError, GhostError):
        paths |= {file.path for file in documents(workspace)}
    texts = {}
    for path in paths:
        with suppress(Unreadable):
            texts[path] = Source.load(path).content
    return texts
