"""Gates 1 and 2: what the live store looks like, and that a mock memory comes back from it with every mark."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from ghost_es import prompts
from ghost_es.backlog.sync import sync
from ghost_es.core.config import SYNTHETIC
from ghost_es.core.errors import Fault, GhostError
from ghost_es.core.marks import BANNER, MARK
from ghost_es.core.text import count, one_line
from ghost_es.money.budget import budget_for
from ghost_es.money.prices import costs_money
from ghost_es.pipeline.distil.sections import SECTIONS
from ghost_es.ports import Store
from ghost_es.ports.models import Ask, Models
from ghost_es.provenance.marking import MOCK_TITLE, file_name, render
from ghost_es.provenance.sink import A_MEMORY, check_sink, check_store_rules, covers, where_the_sink_leads
from ghost_es.schedule.gates import NotProved, Occasion
from ghost_es.storage.files import discard_partials, write_atomically
from ghost_es.storage.workspace import Workspace

# The search word is on every line, so that any piece of the mock is known for one, whatever its path has become.
SECTION = """\
This section, {0}, describes no build. It has one long sentence, {0}, which goes on for long enough, {0}, that it \
has to be wrapped, {0}, as the sentences of real memories are, {0}.

- A list item, {0}.
- 一つの項目, {0}."""
CHUNKS_SHOWN = 3


def inspect(workspace: Workspace, models: Models, store: Store, occasion: Occasion) -> dict[str, str]:
    config, home = workspace.config, workspace.home
    check_sink(config, home)
    scan, rules = sync(workspace), store_rules(workspace, store)
    real = [home.path(rule) for rule, layer in config.layers.items() if layer != SYNTHETIC]
    real += [folder for folder in rules if not covers(folder, workspace.sink / A_MEMORY)]
    sources = {idea.source for idea in scan.ideas}
    as_fact = [source for source in sources if any(covers(rule, home.path(source)) for rule in real)]
    report = {
        "corpus": f"{count(len(scan.ideas), 'rejected design')} in {count(scan.documents, 'document')}, "
        f"{len(scan.skipped)} skipped",
        "sink": where_the_sink_leads(workspace),
        "layers": ", ".join(f"{rule} is {layer}" for rule, layer in config.layers.items()),
        "store": f"{config.recall.store}, which {'can' if store.filters_by_layer else 'cannot'} filter by layer",
        "store's rules": ", ".join(f"{folder} is {name}" for folder, name in rules.items()) or "none",
        "stored as fact": f"{count(len(as_fact), 'document')} with rejected designs, in a layer that is not synthetic",
        "distiller": f"{config.distil.identity} {_ask_the_distiller(workspace, models, occasion)}",
    }
    return report | ({"warning": warning} if (warning := home.file_system_warning()) else {})


def store_rules(workspace: Workspace, store: Store) -> dict[Path, str]:
    """Raises UsageError if they claim the sink for another layer."""
    try:
        rules = store.rules()
    except Fault as fault:
        raise NotProved(one_line(str(fault))) from None
    check_store_rules(workspace.config, workspace.home, rules)
    return rules


def _ask_the_distiller(workspace: Workspace, models: Models, occasion: Occasion) -> str:
    distiller = workspace.config.distil
    if not distiller.is_set:
        return "is named under [distil] yet"
    if occasion != "asked for":
        return "was not asked; `ghost-es gate inspect` asks it"
    try:
        model = models.get(distiller, budget_for(workspace, "inspect", "gate"))
        if costs_money(distiller, workspace.config):
            model.prepare()
            return "has a key and a price; it was not asked, since that costs money"
        if not model.starts_at_once():
            return "is not downloaded yet; the first run fetches it"
        answer = model.answer(Ask(stage="distil", prompt=prompts.render("ready")))
    except GhostError as fault:
        return f"does not answer: {one_line(str(fault))}"
    return "answers" if answer.strip() else "answers with nothing"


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
