"""Gets the team's code and the plan's packages ready, for a build and again for its re-run."""

from pathlib import Path

from ghost_es.adapters.supplies import packages
from ghost_es.adapters.supplies.source import Repository
from ghost_es.core.errors import Fault, PlanFailed
from ghost_es.core.events import BuildInputs, File, Plan
from ghost_es.core.text import one_line
from ghost_es.ports.sandbox import Snapshot, Supplier, Supplies
from ghost_es.storage.workspace import Workspace


class CachingSupplier(Supplier):
    def __init__(self, workspace: Workspace) -> None:
        home, build = workspace.home, workspace.config.build
        self._home, self._build, self._reporter = home, build, workspace.reporter
        self._repository = None
        if build.source:
            ours = [workspace.sink, home.config, home.events, home.ghosts, home.retired, home.lessons]
            self._repository = Repository(home.path(build.source), home.snapshots, [*ours, *workspace.key_files])

    def head(self) -> str | None:
        return self._repository.head() if self._repository else None

    def source(self) -> Snapshot | None:
        return self._repository.snapshot(self._repository.head()) if self._repository else None

    def gather(self, plan: Plan) -> BuildInputs:
        if not plan.packages:
            return BuildInputs(commit=self.head())
        with self._reporter.step(f"Installing {one_line(', '.join(plan.packages), 100)}"):
            return BuildInputs(commit=self.head(), packages=packages.install(plan.packages, self._home.packages).pins)

    def supplies(self, inputs: BuildInputs, document: File | None) -> Supplies:
        readable, env = [self._home.path(path) for path in self._build.readable], {}
        if document and self._home.is_as_logged(document):
            env["GHOST_DOCUMENT"] = str(self._home.path(document.path))
        if inputs.commit:
            if not self._repository:
                raise Fault("This ghost was built on the team's code.\nSet source under [build] again.")
            env["GHOST_SOURCE"] = str(self._repository.snapshot(inputs.commit).tree)
        readable += map(Path, env.values())
        if not inputs.packages:
            return Supplies(readable=tuple(readable), env=env)
        installed = self._installed(inputs.packages)
        return Supplies(
            readable=(*readable, installed.site_packages, installed.node_modules),
            env=env | ({"NODE_PATH": str(installed.node_modules)} if installed.node_modules.is_dir() else {}),
            site_packages=(installed.site_packages,),
            programs=(installed.site_packages / "bin", installed.node_modules / ".bin"),
        )

    def _installed(self, pins: tuple[str, ...]) -> packages.Installed:
        if turned_off := {pin.partition(":")[0] for pin in pins} - set(self._build.packages):
            raise Fault(f'This ghost was built with packages from "{min(turned_off)}".\nPut that back under [build].')
        try:
            return packages.install(pins, self._home.packages)
        except PlanFailed as failure:  # these very versions did install, so it is the registry that has changed
            raise Fault(f"{failure}\nThe registry had them when the ghost was built. Check your settings.") from None
