"""Gate 1: what the live system looks like, by the store's own rules as well as by ours."""

from pathlib import Path

from ghost_es.app import App
from ghost_es.config import SYNTHETIC
from ghost_es.errors import Fault, GhostError
from ghost_es.gates import NotProved, Occasion, where_the_sink_leads
from ghost_es.models import Ask
from ghost_es.pipeline.sync import sync
from ghost_es.provenance.sink import A_MEMORY, check_sink, check_store_rules, covers
from ghost_es.text import count, one_line


def prove(app: App, occasion: Occasion) -> dict[str, str]:
    config, home = app.config, app.home
    check_sink(config, home)
    scan, rules = sync(app), store_rules(app)
    real = [home.path(rule) for rule, layer in config.layers.items() if layer != SYNTHETIC]
    real += [folder for folder in rules if not covers(folder, app.sink / A_MEMORY)]
    sources = {idea.source for idea in scan.ideas}
    as_fact = [source for source in sources if any(covers(rule, home.path(source)) for rule in real)]
    report = {
        "corpus": f"{count(len(scan.ideas), 'rejected design')} in {count(scan.documents, 'document')}, "
        f"{len(scan.skipped)} skipped",
        "sink": where_the_sink_leads(app),
        "layers": ", ".join(f"{rule} is {layer}" for rule, layer in config.layers.items()),
        "store": f"{config.recall.store}, which {'can' if app.store.filters_by_layer else 'cannot'} filter by layer",
        "store's rules": ", ".join(f"{folder} is {name}" for folder, name in rules.items()) or "none",
        "stored as fact": f"{count(len(as_fact), 'document')} with rejected designs, in a layer that is not synthetic",
        "distiller": f"{config.distil.identity} {_ask_the_distiller(app, occasion)}",
    }
    return report | ({"warning": warning} if (warning := home.file_system_warning()) else {})


def store_rules(app: App) -> dict[Path, str]:
    """Raises UsageError if they claim the sink for another layer."""
    try:
        rules = app.store.rules()
    except Fault as fault:
        raise NotProved(one_line(str(fault))) from None
    check_store_rules(app.config, app.home, rules)
    return rules


def _ask_the_distiller(app: App, occasion: Occasion) -> str:
    from ghost_es.models.weights import is_at_hand
    from ghost_es.money.payer import costs_money

    distiller = app.config.distil
    if occasion != "asked for":
        return "was not asked; `ghost-es gate inspect` asks it"
    if distiller.provider == "local" and not is_at_hand(distiller.model_name, app.home):
        return "is not downloaded yet; the first run fetches it"
    try:
        if costs_money(distiller, app.config):
            app.model(distiller, app.purse("inspect", "gate")).prepare()
            return "has a key and a price; it was not asked, since that costs money"
        answer = app.model(distiller, None).answer(Ask(stage="distil", prompt="Say: ready", max_tokens=4))
    except GhostError as fault:
        return f"does not answer: {one_line(str(fault))}"
    return "answers" if answer.strip() else "answers with nothing"
