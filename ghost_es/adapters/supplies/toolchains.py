"""Go and Rust, for a team that uses them, with copies of the modules that its lock file names and this machine has.

Nothing is downloaded, and the rest of the user's caches, and the credentials beside them, stay out of reach.
"""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ghost_es.adapters.supplies import keep_as, staging_in
from ghost_es.adapters.supplies.packages import lock_files
from ghost_es.core.config import fingerprint
from ghost_es.ports.sandbox import Supplies

# Each program, the file that shows its use, and how to ask where its toolchain is.
TOOLCHAINS = (("go", "go.mod", "go env GOROOT"), ("cargo", "Cargo.toml", "rustc --print sysroot"))
GO_ENV = {"GOTOOLCHAIN": "local", "GOSUMDB": "off", "GOFLAGS": "-modcacherw -buildvcs=false", "GOTELEMETRY": "off"}
# Each must write beside its modules, so it works on a copy in the ghost's scratch.
GO = '#!/bin/sh\nexport GOPATH="$TMPDIR/go" GOCACHE="$TMPDIR/go-cache"\nexec {go} "$@"\n'
CARGO = """#!/bin/sh
export CARGO_HOME="$TMPDIR/cargo" CARGO_TARGET_DIR="${{CARGO_TARGET_DIR:-$TMPDIR/target}}" CARGO_NET_OFFLINE=true
[ -d "$CARGO_HOME" ] || cp -R {lent} "$CARGO_HOME"
exec {cargo} "$@"
"""


def needed_by(tree: Path) -> dict[str, Path]:
    """The real programs, past any version manager."""
    roots = {name: _ask(question) for name, manifest, question in TOOLCHAINS if list(lock_files(tree, manifest))}
    return {name: program for name, root in roots.items() if root and (program := Path(root, "bin", name)).is_file()}


def lend(tree: Path, cache: Path) -> Supplies:
    if not (programs := needed_by(tree)):
        return Supplies()
    files = dict(_go_modules(tree) if "go" in programs else ()) | dict(_crates(tree) if "cargo" in programs else ())
    lent = cache / fingerprint(sorted(files), [*map(str, programs.values())], str(cache))
    if not lent.is_dir():
        with staging_in(cache) as staging:
            for folder in ("bin", "go", "cargo", *{os.path.dirname(name) for name in files}):  # noqa: PTH120
                (staging / folder).mkdir(parents=True, exist_ok=True)
            for name, path in files.items():
                shutil.copyfile(path, staging / name)
            for name, program in programs.items():
                words = {name: shlex.quote(str(program)), "lent": shlex.quote(str(lent / name))}
                (staging / "bin" / name).write_text((GO if name == "go" else CARGO).format(**words))
                (staging / "bin" / name).chmod(0o755)
            keep_as(staging, lent)
    return Supplies(
        readable=(lent, *(program.parents[1] for program in programs.values())),
        env=GO_ENV | {"GOPROXY": (lent / "go").as_uri()} if "go" in programs else {},
        programs=(lent / "bin", *(program.parent for program in programs.values())),
    )


def _go_modules(tree: Path) -> Iterator[tuple[str, Path]]:
    """The download cache has the layout of a module proxy."""
    downloads = Path(_ask("go env GOMODCACHE"), "cache/download")
    for text in lock_files(tree, "go.sum"):
        for module, version, only_its_manifest in re.findall(r"(?m)^(\w[\w./~-]*) (v[\w.+-]+)(/go\.mod)? h1:", text):
            name = re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", f"{module}/@v/{version}")
            for suffix in (".mod", ".info") if only_its_manifest else (".mod", ".info", ".zip"):
                if ".." not in module and (path := downloads / f"{name}{suffix}").is_file():
                    yield f"go/{name}{suffix}", path


def _crates(tree: Path) -> Iterator[tuple[str, Path]]:
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    for text in lock_files(tree, "Cargo.lock"):
        for name, version in re.findall(r'(?m)^name = "([\w-]+)"\nversion = "([\w.+-]+)"\nsource = ', text):
            low = name.lower()
            shelf = f"{low[:2]}/{low[2:4]}" if len(low) > 3 else f"3/{low[0]}" if len(low) == 3 else str(len(low))
            for pattern in (f"cache/*/{name}-{version}.crate", f"index/*/.cache/{shelf}/{low}", "index/*/config.json"):
                yield from ((f"cargo/{path.relative_to(home)}", path) for path in home.glob(f"registry/{pattern}"))


def _ask(question: str) -> str:
    """Away from the team's code, whose settings could have another toolchain fetched."""
    program, *arguments = question.split()
    if not (found := shutil.which(program)):
        return ""
    env = os.environ | {"GOTOOLCHAIN": "local", "RUSTUP_AUTO_INSTALL": "0"}
    return subprocess.run([found, *arguments], cwd="/", env=env, capture_output=True, text=True).stdout.strip()
