"""What a command does once it has recorded a decision."""

import os

from ghost_es.backlog import team
from ghost_es.storage.home import repository_of
from ghost_es.storage.workspace import Workspace


def share(workspace: Workspace) -> None:
    """In a repository, it says what there is to commit."""
    before = {*workspace.home.rulings.glob("*.json")}
    team.share(workspace)
    if (new := {*workspace.home.rulings.glob("*.json")} - before) and repository_of(workspace.home.root):
        place = os.path.relpath(new.pop() if len(new) == 1 else workspace.home.rulings)
        workspace.reporter.note(f"Wrote {place}. Commit it to share it.")
