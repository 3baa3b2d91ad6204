"""What the sandbox really offers, in words for the expander and the builder."""

import os
import platform
from collections.abc import Sequence
from pathlib import Path

from ghost_es.core.text import keep_ends, printable, redact
from ghost_es.ports.sandbox import MEMORY_GIB, Sandbox
from ghost_es.ports.supplies import Snapshot
from ghost_es.storage.files import is_plain_file

LANGUAGES = (
    "bash node deno bun ruby perl php lua gcc g++ clang go rustc cargo java javac dotnet swiftc ghc elixir Rscript"
)
TOOLS = "git make cmake sqlite3 psql jq curl openssl"
SERVERS = "postgres mysqld mariadbd redis-server valkey-server memcached mongod nginx etcd"
MANIFESTS = ("pyproject.toml", "package.json", "requirements.txt", "requirements/base.in", "setup.cfg")
POSTGRES_SERVER = (
    """Start PostgreSQL with `initdb -D $TMPDIR/pg && pg_ctl -D $TMPDIR/pg -o "-k $TMPDIR" -l $TMPDIR/pg.log start`."""
)
POSTGRES_ALONE = "PostgreSQL works only as `initdb -D $TMPDIR/pg`, then `postgres --single -D $TMPDIR/pg postgres`."


def describe(sandbox: Sandbox, source: Snapshot | None, packages: Sequence[str]) -> str:
    programs, servers = (
        ", ".join(filter(sandbox.offers, names.split())) for names in (f"{LANGUAGES} {TOOLS}", SERVERS)
    )
    if sandbox.allows_servers:
        serving = f"You can run servers of your own on loopback. Installed: {servers or 'none'}."
    else:
        serving = "No socket can be opened, even on loopback, and there is no /dev/shm. Use pipes and files."
    if "postgres" in servers:
        serving += f" {POSTGRES_SERVER if sandbox.allows_servers else POSTGRES_ALONE}"
    lines = [
        f"One {platform.system()} machine with {os.cpu_count()} cores and no network. You are not root, and each "
        f"process may use {MEMORY_GIB} GiB.",
        f"python3 {platform.python_version()} with its standard library. Other programs: {programs or 'none'}.",
        serving,
        "Only the build directory and $TMPDIR can be written, and /tmp cannot. The build directory is kept for ever, "
        "so bulky data and copies belong in $TMPDIR, which starts empty each time.",
    ]
    if packages:
        lines.append(f"These packages are ready to import, with what they depend on: {', '.join(packages)}.")
    if source:
        lines.append(
            "The team's code as it is today is at $GHOST_SOURCE, read-only and with no history. What it depends on is "
            "not installed with it." + (f" Left out: {source.left_out}." if source.left_out else "")
        )
    return "\n".join(f"- {line}" for line in lines)


def outline(tree: Path, limit: int) -> str:
    """The expander cannot look around, so it is shown the top of the team's code, and what that depends on."""
    rows = []
    for path in sorted(path for path in tree.iterdir() if not path.name.startswith(".")):
        inside = sorted(child.name for child in path.iterdir()) if path.is_dir() else []
        rows.append(f"{path.name}/: {' '.join(inside[:20])}{' ...' * (len(inside) > 20)}" if inside else path.name)
    manifests = [name for name in MANIFESTS if is_plain_file(tree / name)][:2]
    shown = [f"{name}:\n{(tree / name).read_text(errors='replace')[: limit // 3]}" for name in manifests]
    return redact(printable("\n\n".join([keep_ends("\n".join(rows), limit // 3), *shown])))
