"""A sandbox put to work: the paths, environment and limits that every piece of ghost code runs under."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from ghost_es.adapters.processes import readable, supervise
from ghost_es.adapters.processes.readable import PYTHON
from ghost_es.adapters.sandbox import Access, Confinement, how_to_get_bubblewrap
from ghost_es.adapters.sandbox.escape import LEAVES_A_PROCESS, PROBE_TIMEOUT_S, ways_out
from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line
from ghost_es.ports.sandbox import (
    MAX_OUTPUT_BYTES,
    MEMORY_GIB,
    NO_SUPPLIES,
    Finished,
    Network,
    Sandbox,
    Supplies,
    Watcher,
)
from ghost_es.storage.scratch import remove_tree, scratch_folder

# RLIMIT_DATA, not RLIMIT_AS: Node and the JVM reserve far more address space than they use.
LIMITS = {"RLIMIT_DATA": MEMORY_GIB << 30, "RLIMIT_FSIZE": 1 << 30, "RLIMIT_CORE": 0}
# The last step into the sandbox. It leaves a byte in a file that the command never gets, if the command started. So a
# sandbox's failure can be told from a ghost's, whatever the ghost prints.
LAUNCHER = """\
import _signal, os, sys
started = int(sys.argv[1])
os.set_inheritable(started, False)
os.write(started, b"+")
for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
    _signal.signal(ignored_by_python, _signal.SIG_DFL)
try:
    os.execvp(sys.argv[2], sys.argv[2:])
except OSError as error:
    os.ftruncate(started, 0)
    sys.exit(f"cannot start {sys.argv[2]}: {error.strerror}")
"""


class ConfinedRunner(Sandbox):
    def __init__(self, confinement: Confinement, hidden: Sequence[Path]) -> None:
        self.name, self.allows_servers = confinement.name, confinement.allows_servers
        self._confinement, self._hidden = confinement, hidden

    def gaps(self) -> str:
        return self._confinement.gaps()

    def escapes(self, folder: Path) -> list[str]:
        found = ways_out(self, folder, self._hidden) if self._confinement.confines else []
        return [way for way in found if way != LEAVES_A_PROCESS or self._confinement.ends_every_process]

    def run(
        self,
        argv: Sequence[str],
        *,
        workdir: Path,
        timeout_s: float,
        stdin: str = "",
        also_readable: Sequence[Path] = (),
        supplies: Supplies = NO_SUPPLIES,
        env: Mapping[str, str] | None = None,
        network: Network = "none",
        home_files: Mapping[str, str] | None = None,
        max_output_bytes: int = MAX_OUTPUT_BYTES,
        watch: Watcher = lambda piece: True,
        errors_apart: bool = False,
        look_at_its_home: Callable[[Path], None] = lambda home: None,
    ) -> Finished:
        online = readable.for_the_network() if network == "open" else []
        seat = [path for path in also_readable if not readable.only_looks_installed(path, self._hidden)]
        allowed = readable.without(self._hidden, [*readable.system(), *online, *seat, *supplies.readable])
        with _own_home(supplies.tmp) as home, tempfile.TemporaryFile() as started:
            for name, text in {".stdin": stdin, **(home_files or {})}.items():
                (home / name).parent.mkdir(exist_ok=True)
                (home / name).write_text(text, encoding="utf-8", errors="replace")
            access = Access(workdir=workdir, scratch=supplies.tmp or home, readable=allowed, network=network)
            launch = [str(PYTHON), "-I", "-S", "-c", LAUNCHER, str(started.fileno()), *argv]
            with (home / ".stdin").open("rb") as given, _node_modules_in(workdir, supplies):
                try:
                    finished = supervise(
                        self._confinement.wrap(launch, access),
                        cwd=workdir,
                        env={**_environment(home, supplies), **(env or {})},
                        stdin=given,
                        stderr=subprocess.PIPE if errors_apart else subprocess.STDOUT,
                        timeout_s=timeout_s,
                        max_output_bytes=max_output_bytes,
                        limits=LIMITS,
                        restraints=self._confinement.restraints(access),
                        watch=watch,
                        pass_fds=[started.fileno()],
                    )
                finally:
                    look_at_its_home(home)
            if not (os.fstat(started.fileno()).st_size or finished.stopped):
                said = one_line(finished.errors.decode(errors="replace") or finished.text)
                raise Fault(f"A command could not be started ({said}).\nCheck that it is installed.")
        return finished

    def offers(self, program: str) -> bool:
        """Whether a ghost can start it. A link from the system's folders into a hidden one does not count."""
        found = shutil.which(program, path=readable.search_path())
        return found is not None and any(map(Path(found).resolve().is_relative_to, self._system_folders))

    @cached_property
    def _system_folders(self) -> list[Path]:
        return [path.resolve() for path in readable.without(self._hidden, readable.system())]


@contextmanager
def _own_home(tmp: Path | None) -> Iterator[Path]:
    """Always a new folder, even inside a $TMPDIR that lasts: we write there, and a ghost may have left links."""
    if not tmp:
        with scratch_folder() as folder:
            yield folder
        return
    tmp.chmod(0o700)
    folder = Path(tempfile.mkdtemp(prefix=".home-", dir=tmp))
    try:
        yield folder
    finally:
        tmp.chmod(0o700)
        if not folder.is_symlink():
            remove_tree(folder)


def first_working(confinements: Sequence[Confinement], hidden: Sequence[Path]) -> ConfinedRunner:
    """Installed is not enough: Ubuntu can block bubblewrap, and a container can block both."""
    problems = []
    for confinement in confinements:
        name, sandbox = confinement.name, ConfinedRunner(confinement, hidden)
        try:
            with scratch_folder() as folder:
                probe = sandbox.run(["python3", "-S", "-c", ""], workdir=folder, timeout_s=PROBE_TIMEOUT_S)
        except Fault as fault:
            problems.append(f"  {name}: {str(fault).splitlines()[0]}")
            continue
        if probe.code == 0:
            return sandbox
        problems.append(f"  {name}: {probe.last_line or f'exit code {probe.code}'}")
    raise Fault(
        "\n".join(["No sandbox works on this machine, so no ghost code was run.", *problems])
        + f'\n{how_to_get_bubblewrap()}\nOr accept the risk with sandbox = "none" under [build].'
    )


def _bare_python(folder: Path, site_packages: Sequence[Path]) -> Path:
    """A virtual environment with the standard library and those packages alone. Returns its folder of programs."""
    programs, site = folder / "bin", folder / "lib/python{}.{}/site-packages".format(*sys.version_info)
    programs.mkdir(parents=True)
    site.mkdir(parents=True)
    (folder / "pyvenv.cfg").write_text(f"home = {PYTHON.parent}\ninclude-system-site-packages = false\n")
    # Not PYTHONPATH, which a ghost sets for itself to import the team's code.
    (site / "supplies.pth").write_text("".join(f"import site; site.addsitedir({str(p)!a})\n" for p in site_packages))
    for name in ("python", "python3"):
        (programs / name).symlink_to(PYTHON)
    return programs


def _environment(home: Path, supplies: Supplies) -> dict[str, str]:
    python = _bare_python(home / ".python", supplies.site_packages)
    return {
        **supplies.env,
        "PATH": readable.search_path(python, *supplies.programs),
        "HOME": str(home),
        "TMPDIR": str(supplies.tmp or home),
        "TMPPREFIX": str(home / "zsh"),  # zsh ignores TMPDIR, and Claude Code prefers zsh
        "CLAUDE_CODE_TMPDIR": str(home),  # on macOS, so does Claude Code itself
        "LANG": "C.UTF-8",
        "OPENSSL_CONF": "/dev/null",  # Node will not start if its own is there but may not be read
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUNBUFFERED": "1",
    }


@contextmanager
def _node_modules_in(build: Path, supplies: Supplies) -> Iterator[None]:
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
