"""Keeps a home in step with its team's rulings. With nothing new, that costs one listing of their folder."""

import os
from contextlib import suppress

import msgspec

from ghost_es.core.config import fingerprint
from ghost_es.core.errors import GhostError, UsageError
from ghost_es.storage.log import CANNOT_WRITE
from ghost_es.storage.workspace import Workspace

MAX_NAMED = 10


class _Look(msgspec.Struct):
    files: str = ""
    log: str = ""
    unused: list[str] = []
    has_read_the_documents: bool = False


def catch_up(workspace: Workspace) -> None:
    """For any command: it must answer even if the log is locked or read-only."""
    home = workspace.home
    if not (home.rulings.is_dir() or (home.events.exists() and _has_rulings(workspace))):
        return
    with suppress(OSError, *CANNOT_WRITE), workspace.log.impatiently():
        if not share(workspace):
            from ghost_es.backlog.sync import sync

            with suppress(UsageError):  # a missing corpus is for the commands that need it to report
                sync(workspace)


def share(workspace: Workspace, *, has_read_the_documents: bool = False) -> bool:
    """Writes out this home's decisions, and takes in others'. Returns False if the documents may explain a ruling."""
    last, files = _last_look(workspace), _files(workspace)
    look = last
    if (last.files, last.log) != (files, _log(workspace)) or (
        has_read_the_documents and not last.has_read_the_documents
    ):
        if not (workspace.home.rulings.is_dir() or _has_rulings(workspace)):
            return True
        look = _exchange(workspace, has_read_the_documents or (last.files == files and last.has_read_the_documents))
        look.files = files if files == _files(workspace) else "changed"  # what came meanwhile must not pass for seen
        if look.has_read_the_documents and (look.unused != last.unused or not last.has_read_the_documents):
            for problem in look.unused:
                workspace.reporter.warn(problem)
        if workspace.has_a_home and not workspace.dry_run:
            workspace.home.note("rulings-seen", msgspec.json.encode(look).decode())
    return look.has_read_the_documents


def unused(workspace: Workspace) -> list[str]:
    """Each file that was left out at the last look, and why."""
    return _last_look(workspace).unused if workspace.home.rulings.is_dir() else []


def _exchange(workspace: Workspace, has_read_the_documents: bool) -> _Look:
    from ghost_es.backlog.rulings import exchange
    from ghost_es.provenance import adoption, placement

    if not has_read_the_documents:
        adoption.adopt_from_the_sink(workspace)  # feedback may come with its memory
    left_out = exchange(workspace)
    seen = _log(workspace) if _is_all_shared(workspace) else ""
    if workspace.state.memories.misplaced() and not workspace.dry_run:
        with suppress(GhostError):  # a sink that is refused is for the next tick to report
            placement.tidy(workspace)
    named = sorted(left_out, key=lambda each: each.awaits_its_idea)[:MAX_NAMED]
    problems = [f"rulings/{each.file} {each.why}, so it does not count. Mend it, or remove it." for each in named]
    if len(left_out) > MAX_NAMED:
        problems.append(f"{len(left_out) - MAX_NAMED:,} more rulings do not count.")
    return _Look(
        log=seen,
        unused=problems,
        has_read_the_documents=has_read_the_documents or not any(each.awaits_its_idea for each in left_out),
    )


def _has_rulings(workspace: Workspace) -> bool:
    return bool(workspace.log.db.execute("SELECT 1 FROM rulings UNION ALL SELECT 1 FROM unshared LIMIT 1").get)


def _is_all_shared(workspace: Workspace) -> bool:
    """Bugs may wait for good, since the config can keep them private."""
    return not workspace.state.rulings.unshared.where("value ->> '$.event.type' NOT LIKE 'Bug%'")


def _log(workspace: Workspace) -> str:
    return f"{workspace.log.head()[1].hex()} {workspace.config.share_bugs}"


def _files(workspace: Workspace) -> str:
    with suppress(OSError), os.scandir(workspace.home.rulings) as entries:
        stats = ((entry.name, entry.stat(follow_symlinks=False)) for entry in entries)
        return fingerprint(ascii(sorted((name, stat.st_size, stat.st_ctime_ns) for name, stat in stats)))
    return ""


def _last_look(workspace: Workspace) -> _Look:
    with suppress(ValueError):
        return msgspec.json.decode(workspace.home.noted("rulings-seen"), type=_Look)
    return _Look()
