"""A sandbox put to work: the policy, environment and limits that every piece of ghost code runs under."""

import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ghost_es.errors import Fault
from ghost_es.sandbox import NO_SUPPLIES, PYTHON, Network, Policy, Sandbox, Supplies, readable
from ghost_es.sandbox.bubblewrap import Bubblewrap
from ghost_es.sandbox.landlock import Landlock
from ghost_es.sandbox.none import NoSandbox
from ghost_es.sandbox.process import Finished, Watcher, supervise
from ghost_es.sandbox.seatbelt import Seatbelt

SANDBOXES: dict[str, Sandbox] = {each.name: each for each in (Bubblewrap(), Landlock(), Seatbelt(), NoSandbox())}
STRONGEST_FIRST = ("seatbelt",) if sys.platform == "darwin" else ("bubblewrap", "landlock")
# RLIMIT_DATA, not RLIMIT_AS: Node and the JVM reserve far more address space than they use.
LIMITS = {"RLIMIT_DATA": 4 << 30, "RLIMIT_FSIZE": 1 << 30, "RLIMIT_CORE": 0}
MAX_OUTPUT_BYTES = 64 << 20
PROBE_TIMEOUT_S = 30


class Jail:
    def __init__(self, sandbox: Sandbox, hidden: Sequence[Path]) -> None:
        self.sandbox = sandbox
        self._hidden = hidden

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
    ) -> Finished:
        online = readable.for_the_network() if network == "open" else []
        allowed = readable.without(self._hidden, [*readable.system(), *online, *also_readable, *supplies.readable])
        with tempfile.TemporaryDirectory(prefix="ghost-es-", ignore_cleanup_errors=True) as folder:
            scratch = Path(folder).resolve()
            for name, text in {".stdin": stdin, **(home_files or {})}.items():
                (scratch / name).parent.mkdir(exist_ok=True)
                (scratch / name).write_text(text, encoding="utf-8", errors="replace")
            policy = Policy(workdir=workdir, scratch=scratch, readable=allowed, network=network)
            with (scratch / ".stdin").open("rb") as given:
                return supervise(
                    self.sandbox.wrap(list(argv), policy),
                    cwd=workdir,
                    env={**_environment(scratch, supplies), **(env or {})},
                    stdin=given,
                    timeout_s=timeout_s,
                    max_output_bytes=max_output_bytes,
                    limits=LIMITS,
                    watch=watch,
                )

    def offers(self, program: str) -> bool:
        """Whether a ghost can start it. A link from the system's folders into a hidden one does not count."""
        found = shutil.which(program, path=":".join(map(str, readable.program_folders())))
        allowed = readable.without(self._hidden, readable.system())
        return bool(found) and any(Path(str(found)).resolve().is_relative_to(path.resolve()) for path in allowed)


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


def _environment(scratch: Path, supplies: Supplies) -> dict[str, str]:
    python = _bare_python(scratch / ".python", supplies.site_packages)
    return {
        **supplies.env,
        "PATH": ":".join(map(str, (python, *supplies.programs, *readable.program_folders()))),
        "HOME": str(scratch),
        "TMPDIR": str(scratch),
        "TMPPREFIX": str(scratch / "zsh"),  # zsh ignores TMPDIR, and Claude Code prefers zsh
        "LANG": "C.UTF-8",
        "OPENSSL_CONF": "/dev/null",  # Node will not start if its own is there but may not be read
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUNBUFFERED": "1",
    }


def strongest_jail(setting: str, *, hidden: Sequence[Path]) -> Jail:
    """Installed is not enough: Ubuntu can block bubblewrap, and a container can block both."""
    problems = []
    for name in STRONGEST_FIRST if setting == "auto" else [setting]:
        jail = Jail(SANDBOXES[name], hidden)
        try:
            with tempfile.TemporaryDirectory(prefix="ghost-es-") as folder:
                probe = jail.run(["python3", "-S", "-c", ""], workdir=Path(folder), timeout_s=PROBE_TIMEOUT_S)
        except Fault as fault:
            problems.append(f"  {name}: {str(fault).splitlines()[0]}")
            continue
        if probe.code == 0:
            return jail
        problems.append(f"  {name}: {probe.last_line or f'exit code {probe.code}'}")
    raise Fault(
        "\n".join(["No sandbox works on this machine, so no ghost code was run.", *problems])
        + '\nInstall bubblewrap (apt install bubblewrap), or accept the risk with sandbox = "none" under [build].'
    )
