"""Gate 1: what the live system looks like, by the store's own rules as well as by ours."""

from pathlib import Path

from ghost_es.core.config import SYNTHETIC
from ghost_es.core.errors import Fault, GhostError
from ghost_es.core.text import count, one_line
from ghost_es.money.budget import budget_for
from ghost_es.money.prices import costs_money
from ghost_es.pipeline.sync import sync
from ghost_es.ports.models import Ask, Models
from ghost_es.ports.stores import Store
from ghost_es.provenance.sink import A_MEMORY, check_sink, check_store_rules, covers, where_the_sink_leads
from ghost_es.schedule.gates.proof import NotProved, Occasion
from ghost_es.storage.workspace import Workspace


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
    if not models.is_downloaded(distiller):
        return "is not downloaded yet; the first run fetches it"
    try:
        if costs_money(distiller, workspace.config):
            models.get(distiller, budget_for(workspace, "inspect", "gate")).prepare()
            return "has a key and a price; it was not asked, since that costs money"
        answer = models.get(distiller, None).answer(Ask(stage="distil", prompt="Say: ready", max_tokens=4))
    except GhostError as fault:
        return f"does not answer: {one_line(str(fault))}"
    return "answers" if answer.strip() else "answers with nothing"
