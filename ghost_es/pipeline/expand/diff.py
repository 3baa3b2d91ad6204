"""The ghost's own copy of a pull request's diff."""

from ghost_es.core.events import File
from ghost_es.core.text import redact
from ghost_es.intake.imported import DIFF, MAX_DIFF_BYTES
from ghost_es.pipeline.run import Run
from ghost_es.storage.files import is_plain_file


def keep_diff(run: Run) -> File | None:
    """Never through a link, which could hand the builder any of the user's files."""
    if not run.idea.proposed_by:
        return None
    path = run.workspace.home.path(run.idea.source).with_suffix(DIFF)
    if not is_plain_file(path) or path.stat().st_size > MAX_DIFF_BYTES:
        return None
    return run.save(f"pull-request{DIFF}", redact(path.read_bytes().decode(errors="replace")))
