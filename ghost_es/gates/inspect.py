"""Gate 1: what the live system looks like."""

from ghost_es.app import App
from ghost_es.config import SYNTHETIC
from ghost_es.pipeline.sync import sync
from ghost_es.provenance.sink import check_sink, covers
from ghost_es.text import count


def prove(app: App) -> dict[str, str]:
    config, home = app.config, app.home
    check_sink(config, home)
    scan = sync(app)
    real = [home.path(rule) for rule, layer in config.layers.items() if layer != SYNTHETIC]
    as_fact = {idea.source for idea in scan.ideas if any(covers(rule, home.path(idea.source)) for rule in real)}
    return {
        "corpus": f"{count(len(scan.ideas), 'rejected design')} in {count(scan.documents, 'document')}, "
        f"{len(scan.skipped)} skipped",
        "layers": ", ".join(f"{rule} is {layer}" for rule, layer in config.layers.items()),
        "store": f"{config.recall.store}, which {'can' if app.store.filters_by_layer else 'cannot'} filter by layer",
        "stored as fact": f"{count(len(as_fact), 'document')} with rejected designs in a layer that is not synthetic",
    }
