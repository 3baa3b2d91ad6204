"""Gets the team's code and the plan's packages ready, for a build and again for its re-run."""

import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.errors import Fault, PlanFailed
from ghost_es.sandbox import Supplies
from ghost_es.supplies import packages
from ghost_es.supplies.source import Snapshot
from ghost_es.text import one_line


def source_at_head(app: App) -> Snapshot | None:
    return app.repository.snapshot(app.repository.head()) if app.repository else None


def gather(app: App, plan: e.Plan) -> e.Provisions:
    snapshot, pins = source_at_head(app), plan.packages
    if plan.packages:
        with app.reporter.step(f"Installing {one_line(', '.join(plan.packages), 100)}"):
            pins = packages.install(plan.packages, app.home.packages).pins
    return e.Provisions(commit=snapshot.commit if snapshot else None, packages=pins)


def supplies_for(app: App, provisions: e.Provisions | None, document: e.File | None) -> Supplies:
    """Fetches again whatever has left the cache."""
    readable, env = [app.home.path(path) for path in app.config.build.readable], {}
    if provisions is None:
        own = tuple(map(Path, site.getsitepackages()))
        return Supplies(readable=(*readable, *own, Path(sys.executable).parent), site_packages=own)
    if document and app.home.is_as_logged(document):
        env["GHOST_DOCUMENT"] = str(app.home.path(document.path))
    if provisions.commit:
        if not app.repository:
            raise Fault("This ghost was built on the team's code.\nSet source under [build] again.")
        env["GHOST_SOURCE"] = str(app.repository.snapshot(provisions.commit).tree)
    readable += map(Path, env.values())
    if not provisions.packages:
        return Supplies(readable=tuple(readable), env=env)
    installed = _installed(app, provisions.packages)
    return Supplies(
        readable=(*readable, installed.site_packages, installed.node_modules),
        env=env | ({"NODE_PATH": str(installed.node_modules)} if installed.node_modules.is_dir() else {}),
        site_packages=(installed.site_packages,),
        programs=(installed.site_packages / "bin", installed.node_modules / ".bin"),
    )


@contextmanager
def node_modules_in(build: Path, supplies: Supplies) -> Iterator[None]:
    """Node's `import` ignores NODE_PATH. The link is there only meanwhile, so that no ghost points into the cache."""
    link, target = build / "node_modules", supplies.env.get("NODE_PATH")

    def remove() -> None:
        with suppress(OSError):
            if target and link.is_symlink():
                link.unlink()

    remove()
    if target:
        with suppress(OSError):
            link.symlink_to(target)
    try:
        yield
    finally:
        remove()


def _installed(app: App, pins: tuple[str, ...]) -> packages.Installed:
    if turned_off := {pin.partition(":")[0] for pin in pins} - set(app.config.build.packages):
        raise Fault(
            f'This ghost was built with packages from {min(turned_off)}.\nPut "{min(turned_off)}" back in packages.'
        )
    try:
        return packages.install(pins, app.home.packages)
    except PlanFailed as failure:  # these very versions did install, so it is the registry that has changed
        raise Fault(f"{failure}\nThe registry had them when the ghost was built. Check your settings.") from None
