"""From the command line's arguments to an open home."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from ghost_es import money
from ghost_es.backlog import team
from ghost_es.cli.output import reporter
from ghost_es.core.errors import GhostError
from ghost_es.storage.home import Busy, Home, find_home, repository_of
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, open_home


class Arguments(argparse.Namespace):
    """What a command is given. The home is opened when the command first asks for it."""

    @cached_property
    def workspace(self) -> Workspace:
        return open_workspace(self)

    @cached_property
    def adapters(self) -> Wiring:
        return Wiring(self.workspace)


def open_workspace(args: argparse.Namespace, home: Home | None = None) -> Workspace:
    """With the rulings that have been pulled since the last command."""
    team.catch_up(workspace := open_as_it_is(args, home))
    return workspace


def open_as_it_is(args: argparse.Namespace, home: Home | None = None) -> Workspace:
    dry_run = getattr(args, "dry_run", False)
    workspace = open_home(home or find_home(args.home), reporter(args), dry_run=dry_run, verbose=args.verbose)
    if workspace.home.events.exists():
        workspace.log.head()  # a log that is damaged, or from a later release, is refused before anything is written
    return workspace


@contextmanager
def alone_in(workspace: Workspace) -> Iterator[None]:
    try:
        with workspace.home.lock():
            workspace.record_settings()
            money.charge_abandoned(workspace.log)
            try:
                yield
            finally:
                if not workspace.state.schedule.get().open_run:
                    money.pause_if_due(workspace.log)
    except Busy:
        raise GhostError("A run is in progress in this home.\nTry again when it has finished.") from None


def share(workspace: Workspace) -> None:
    """In a repository, it says what there is to commit."""
    before = {*workspace.home.rulings.glob("*.json")}
    team.share(workspace)
    if (new := {*workspace.home.rulings.glob("*.json")} - before) and repository_of(workspace.home.root):
        place = os.path.relpath(new.pop() if len(new) == 1 else workspace.home.rulings)
        workspace.reporter.note(f"Wrote {place}. Commit it to share it.")
