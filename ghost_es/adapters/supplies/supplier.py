"""Gets the team's code and the plan's packages ready, for a build and again for its re-run."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ghost_es.adapters.supplies import packages, toolchains
from ghost_es.adapters.supplies.source import Repository
from ghost_es.core.errors import Fault, PlanFailed
from ghost_es.core.events import BuildInputs, File
from ghost_es.core.text import one_line
from ghost_es.ports.sandbox import Opened, Snapshot, Supplier, Supplies
from ghost_es.storage import git
from ghost_es.storage.workspace import Workspace

IN_OPEN, IN_Q_OVERFLOW, IN_ISDIR = 0x20, 0x4000, 0x40000000
EVENT = struct.Struct("iIII")
MAX_FILES = 1000  # one that reads more is taken to rest on everything


class CachingSupplier(Supplier):
    def __init__(self, workspace: Workspace) -> None:
        home, build = workspace.home, workspace.config.build
        self._home, self._build, self._reporter = home, build, workspace.reporter
        self._repository = None
        self._pins: dict[tuple[str, ...], tuple[str, ...]] = {(): ()}  # what each request came to
        if build.source:
            ours = [workspace.sink, home.config, home.events, *home.own_folders]
            self._repository = Repository(home.path(build.source), home.snapshots, [*ours, *workspace.key_files])

    def head(self) -> str | None:
        return self._repository.head() if self._repository else None

    def source(self, commit: str | None = None) -> Snapshot | None:
        if not self._repository:
            return None
        snapshot = self._repository.snapshot(commit or self._repository.head())
        return snapshot._replace(toolchains=tuple(toolchains.needed_by(snapshot.tree)))

    def changed(self, since: str, until: str) -> set[str] | None:
        with suppress(git.GitFailed):
            folder = self._home.path(self._build.source or "")
            then, now = (int(git.ask(folder, "show", "--no-patch", "--format=%ct", each)) for each in (since, until))
            if now < then:
                return set()
            listed = git.ask(folder, "diff-tree", "-r", "--name-only", "--relative", "-z", since, until)
            return set(os.fsdecode(listed).split("\0")[:-1])
        return None

    @contextmanager
    def watching(self, supplies: Supplies) -> Iterator[Opened]:
        if not (tree := supplies.env.get("GHOST_SOURCE")):
            yield Opened(())
            return
        opened, libc = Opened(), ctypes.CDLL(None)
        if sys.platform != "linux" or (queue := libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)) < 0:
            yield opened
            return
        try:
            names = [Path(folder) for folder, _, _ in os.walk(tree)]  # first, since walking opens them
            folders = {libc.inotify_add_watch(queue, bytes(name), IN_OPEN): name.relative_to(tree) for name in names}
            yield opened
            opened.files = None if -1 in folders else _files_in(queue, folders)
        finally:
            os.close(queue)

    def gather(self, wanted: Sequence[str]) -> BuildInputs:
        if (asked := tuple(wanted)) not in self._pins:
            source = self.source()
            with self._reporter.step(f"Installing {one_line(', '.join(asked), 100)}"):
                as_locked = packages.pinned(asked, source.tree) if source else asked
                self._pins[asked] = packages.install(as_locked, self._home.packages).pins
        return BuildInputs(commit=self.head(), packages=self._pins[asked])

    def supplies(self, inputs: BuildInputs, document: File | None) -> Supplies:
        readable, env = [self._home.path(path) for path in self._build.readable], {}
        lent = Supplies()
        if document and self._home.is_as_logged(document):
            env["GHOST_DOCUMENT"] = str(self._home.path(document.path))
        if inputs.diff and self._home.is_as_logged(inputs.diff):
            env["GHOST_DIFF"] = str(self._home.path(inputs.diff.path))
        if inputs.commit:
            if not self._repository:
                raise Fault("This ghost was built on the team's code.\nSet source under [build] again.")
            env["GHOST_SOURCE"] = str(tree := self._repository.snapshot(inputs.commit).tree)
            lent = toolchains.lend(tree, self._home.toolchains)
        readable += [*map(Path, env.values()), *lent.readable]
        if not inputs.packages:
            return Supplies(readable=tuple(readable), env=env | lent.env, programs=lent.programs)
        installed = self._installed(inputs.packages)
        if installed.node_modules.is_dir():
            env["NODE_PATH"] = str(installed.node_modules)
        return Supplies(
            readable=(*readable, installed.site_packages, installed.node_modules),
            env=env | lent.env,
            site_packages=(installed.site_packages,),
            programs=(installed.site_packages / "bin", installed.node_modules / ".bin", *lent.programs),
        )

    def _installed(self, pins: tuple[str, ...]) -> packages.Installed:
        if turned_off := {pin.partition(":")[0] for pin in pins} - set(self._build.packages):
            raise Fault(f'This ghost was built with packages from "{min(turned_off)}".\nPut that back under [build].')
        try:
            return packages.install(pins, self._home.packages)
        except PlanFailed as failure:  # these very versions did install, so it is the registry that has changed
            raise Fault(f"{failure}\nThe registry had them when the ghost was built. Check your settings.") from None


def _files_in(queue: int, folders: dict[int, Path]) -> tuple[str, ...] | None:
    files = set()
    with suppress(BlockingIOError):
        while events := os.read(queue, 1 << 20):
            at = 0
            while at < len(events):
                watch, mask, _, length = EVENT.unpack_from(events, at)
                at += EVENT.size + length
                if mask & IN_Q_OVERFLOW:
                    return None
                if mask & IN_OPEN and not mask & IN_ISDIR:
                    files.add(str(folders[watch] / events[at - length : at].rstrip(b"\0").decode(errors="replace")))
    return tuple(sorted(files)) if len(files) <= MAX_FILES else None
