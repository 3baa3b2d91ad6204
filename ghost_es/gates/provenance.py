"""Gate 2: a mock memory goes through the real store, and every chunk must come back marked."""

import secrets
import shutil

from ghost_es.app import App
from ghost_es.files import write_atomically
from ghost_es.gates import NotProved
from ghost_es.pipeline.sections import SECTIONS
from ghost_es.provenance.marking import BANNER, MARK, file_name, render
from ghost_es.text import one_line

TITLE = "Provenance gate mock"
MOCK_RUN = "mock"


def prove(app: App) -> dict[str, str]:
    probes = {name: f"probe{secrets.token_hex(4)}" for name in SECTIONS}
    sections = {name: f"This mock section describes no build. Its search word is {probes[name]}." for name in SECTIONS}
    mock = app.sink / file_name(TITLE, f"{MOCK_RUN}{secrets.token_hex(4)}")
    chunks = 0
    try:
        write_atomically(mock, render(TITLE, {}, "This file only tests that marks survive recall.", sections))
        app.store.ingest()
        for name, probe in probes.items():
            recalled = [chunk for chunk in app.store.recall(probe, limit=20) if chunk.path.name == mock.name]
            if not recalled:
                raise NotProved(f'The store recalled nothing of the mock\'s "{name}" section.')
            for chunk in recalled:
                if MARK not in chunk.text and BANNER not in chunk.text:
                    raise NotProved(f'A chunk came back without its mark: "{one_line(chunk.text, 120)}"')
            chunks += len(recalled)
    finally:
        _retire_mocks(app)
    return {"recalled": f"{chunks} chunks from {len(probes)} sections, all marked"}


def _retire_mocks(app: App) -> None:
    """Any that a crash left behind, too."""
    for mock in app.sink.glob(file_name(TITLE, f"{MOCK_RUN}*")):
        app.home.retired.mkdir(exist_ok=True)
        shutil.move(mock, app.home.retired / mock.name)
    app.store.ingest()
