"""What a ghost finds around it: its variables, its python3 and its node_modules."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ghost_es.adapters.processes import readable
from ghost_es.adapters.processes.readable import PYTHON
from ghost_es.ports.sandbox import Supplies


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


def environment(scratch: Path, supplies: Supplies) -> dict[str, str]:
    python = _bare_python(scratch / ".python", supplies.site_packages)
    return {
        **supplies.env,
        "PATH": ":".join(map(str, (python, *supplies.programs, *readable.program_folders()))),
        "HOME": str(scratch),
        "TMPDIR": str(supplies.tmp or scratch),
        "TMPPREFIX": str(scratch / "zsh"),  # zsh ignores TMPDIR, and Claude Code prefers zsh
        "CLAUDE_CODE_TMPDIR": str(scratch),  # on macOS, so does Claude Code itself
        "LANG": "C.UTF-8",
        "OPENSSL_CONF": "/dev/null",  # Node will not start if its own is there but may not be read
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUNBUFFERED": "1",
    }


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
