"""spec.md: the plan, what the sandbox offers, and what the pipeline attaches so that no model can drop or reword it."""

import os
import platform
from collections.abc import Mapping, Sequence
from pathlib import Path

from ghost_es import prompts
from ghost_es.core.events import Account, Part, Plan
from ghost_es.core.idea import Idea
from ghost_es.core.text import keep_ends, printable, redact
from ghost_es.ports.sandbox import MEMORY_GIB, Sandbox, Snapshot
from ghost_es.storage.files import is_plain_file


def gives_no_reason(idea: Idea, account: Account) -> bool:
    """Said only if both intake and the expander found none. Where they disagree, nothing is said either way."""
    return "reason" in account.unstated and not idea.reasons


def describe(idea: Idea, account: Account) -> str:
    """The expander's checked account where there is one, and otherwise what intake found."""

    def told(part: Part, by_intake: str) -> str:
        restated = account.parts.get(part)
        if restated:
            return f"{restated.sentence}\n> {restated.quote}"
        return "" if part in account.unstated else by_intake

    no_reason = "No reason was recorded." if gives_no_reason(idea, account) else "See the document."
    parts = {
        "The problem": told("problem", idea.problem),
        f"The rejected design: {idea.title}": told("design", idea.sketch),
        "Why it was rejected": told("reason", "\n".join(f"- {reason}" for reason in idea.reasons)) or no_reason,
        "What was chosen instead": told("chosen", idea.chosen),
    }
    return "\n\n".join(f"## {heading}\n\n{text.strip()}" for heading, text in parts.items() if text.strip())


def compose(
    idea: Idea,
    plan: Plan,
    *,
    offer: str,
    document: str = "",
    context: Mapping[str, str] = {},
    last_failure: str = "",
    registries: Sequence[str] = (),
    known_bugs: Sequence[str] | None = None,
) -> str:
    """`known_bugs` is None where there is no source to find any in."""
    facts: dict[str, object] = {"offer": offer, "document": document, "context": context, "last_failure": last_failure}
    facts |= {"registries": registries, "known_bugs": known_bugs}
    return redact(prompts.render("spec", idea=idea, plan=plan, described=describe(idea, plan.account), **facts)) + "\n"


LANGUAGES = (
    "bash node deno bun ruby perl php lua gcc g++ clang go rustc cargo java javac dotnet swiftc ghc elixir Rscript"
)
TOOLS = "git make cmake sqlite3 psql jq curl openssl"
SERVERS = "postgres mysqld mariadbd redis-server valkey-server memcached mongod nginx etcd"
MANIFESTS = ("pyproject.toml", "package.json", "requirements.txt", "requirements/base.in", "setup.cfg")


def describe_offer(sandbox: Sandbox, source: Snapshot | None, packages: Sequence[str]) -> str:
    return prompts.render(
        "offer",
        system=platform.system(),
        cores=os.cpu_count(),
        memory_gib=MEMORY_GIB,
        python=platform.python_version(),
        programs=[*filter(sandbox.offers, f"{LANGUAGES} {TOOLS}".split()), *(source.toolchains if source else ())],
        servers=[*filter(sandbox.offers, SERVERS.split())],
        allows_servers=sandbox.allows_servers,
        packages=packages,
        source=source,
    ).rstrip()


def outline(tree: Path, limit: int) -> str:
    """The expander starts from the top of the team's code, and what that depends on."""
    rows = []
    for path in sorted(path for path in tree.iterdir() if not path.name.startswith(".")):
        inside = sorted(child.name for child in path.iterdir()) if path.is_dir() else []
        rows.append(f"{path.name}/: {' '.join(inside[:20])}{' ...' if inside[20:] else ''}" if inside else path.name)
    manifests = [name for name in MANIFESTS if is_plain_file(tree / name)][:2]
    shown = [f"{name}:\n{(tree / name).read_text(errors='replace')[: limit // 3]}" for name in manifests]
    return redact(printable("\n\n".join([keep_ends("\n".join(rows), limit // 3), *shown])))
