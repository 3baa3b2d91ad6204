"""From the command line's arguments to an App."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from ghost_es import money
from ghost_es.app import App
from ghost_es.cli.output import reporter
from ghost_es.errors import GhostError
from ghost_es.home import Busy, Home, find_home


def open_app(args: argparse.Namespace, home: Home | None = None) -> App:
    app = App(
        home or find_home(args.home), reporter(args), rehearsal=getattr(args, "dry_run", False), verbose=args.verbose
    )
    if app.home.events.exists():
        app.log.head()  # a log that is damaged, or from a later release, is refused before anything is written
    return app


@contextmanager
def alone_in(app: App) -> Iterator[None]:
    try:
        with app.home.lock():
            app.record_settings()
            money.charge_abandoned(app.log)
            try:
                yield
            finally:
                if not app.log.state.schedule.get().open_run:
                    money.pause_if_due(app.log)
    except Busy:
        raise GhostError("A run is in progress in this home.\nTry again when it has finished.") from None
