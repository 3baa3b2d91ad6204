"""One run: one idea, one directory, one line of events."""

import hashlib
import time
from pathlib import Path

from ghost_es import clock
from ghost_es.app import App
from ghost_es.events import File
from ghost_es.files import write_atomically
from ghost_es.idea import Idea
from ghost_es.projections.keys import Key


class Run:
    def __init__(self, app: App, id: str, key: str) -> None:
        self.app = app
        self.id = id
        self.key = key
        self.directory: Path = app.home.ghosts / id

    @property
    def idea(self) -> Idea:
        return self.app.log.state.rejections[self.key]

    @property
    def history(self) -> Key:
        return self.app.log.state.keys[self.key]

    def save(self, name: str, text: str) -> File:
        write_atomically(self.directory / name, text)
        return self.app.home.file(self.directory / name)


def new_run_id(app: App) -> str:
    """The day, so that ghosts sort by age, and the head of the chain, which never comes twice."""
    digest = hashlib.sha256(app.log.head()[1]).hexdigest()
    return f"{time.strftime('%Y%m%d', time.gmtime(clock.now()))}-{digest[:8]}"
