"""Gate 2: a mock memory goes through the real store, and every chunk must come back marked."""

import secrets
import shutil
from contextlib import suppress

from ghost_es.core.errors import Fault
from ghost_es.core.marks import BANNER, MARK
from ghost_es.core.text import one_line
from ghost_es.pipeline.sections import SECTIONS
from ghost_es.ports.stores import Store
from ghost_es.provenance.marking import MOCK_TITLE, file_name, render
from ghost_es.schedule.gates.proof import NotProved
from ghost_es.storage.files import discard_partials, write_atomically
from ghost_es.storage.workspace import Workspace

# The search word is on every line, so that any piece of the mock is known for one, whatever its path has become.
SECTION = """\
This section, {0}, describes no build. It has one long sentence, {0}, which goes on for long enough, {0}, that it \
has to be wrapped, {0}, as the sentences of real memories are, {0}.

- A list item, {0}.
- 一つの項目, {0}."""
CHUNKS_SHOWN = 3


def recall_a_mock(workspace: Workspace, store: Store) -> dict[str, str]:
    probes = {name: f"probe{secrets.token_hex(4)}" for name in SECTIONS}
    mock = render(MOCK_TITLE, {}, "", {name: SECTION.format(probe) for name, probe in probes.items()})
    chunks: list[str] = []
    try:
        write_atomically(workspace.sink / file_name(MOCK_TITLE, secrets.token_hex(4)), mock)
        store.ingest()
        for name, probe in probes.items():
            recalled = [chunk for chunk in store.recall(probe) if any(p in chunk for p in probes.values())]
            if not any(probe in chunk for chunk in recalled):
                raise NotProved(f'The store recalled nothing of the mock\'s "{name}" section.')
            chunks += recalled
    except Fault as fault:
        raise NotProved(one_line(str(fault))) from None
    finally:
        _retire_mocks(workspace, store)
    if bare := [chunk for chunk in chunks if MARK not in chunk and BANNER not in chunk]:
        shown = "".join(f'\n  "{one_line(chunk, 120)}"' for chunk in bare[:CHUNKS_SHOWN])
        raise NotProved(f"{len(bare)} of {len(chunks)} chunks came back without their mark, such as:{shown}")
    return {"recalled": f"{len(chunks)} chunks from {len(probes)} sections, all marked"}


def _retire_mocks(workspace: Workspace, store: Store) -> None:
    """Any that a crash left behind, too."""
    discard_partials(workspace.sink, file_name(MOCK_TITLE, "*"))
    for mock in workspace.sink.glob(file_name(MOCK_TITLE, "*")):
        workspace.home.retired.mkdir(exist_ok=True)
        shutil.move(mock, workspace.home.retired / mock.name)
    with suppress(Fault):  # the next ingest will see that it has gone
        store.ingest()
