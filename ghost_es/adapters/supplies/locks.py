"""The team's lock files. A package that is asked for with no version gets the one that the team runs."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ghost_es.storage.files import is_plain_file

_NPM_NAME, _VERSION = r"(?:@[\w.-]+/)?[\w.-]+", r"\d[\w.+!-]*"
_IN_TOML = rf'^name = "([\w.-]+)"\nversion = "({_VERSION})"'
# By registry and file, a pattern for each name and its version.
LOCKS = {
    "pypi": {
        **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"), _IN_TOML),
        "Pipfile.lock": rf'"([\w.-]+)": \{{[^{{}}]*?"version": "==({_VERSION})"',
        **dict.fromkeys(("requirements*.txt", "requirements/*.txt"), rf"^([\w.-]+)(?:\[[\w,-]+\])? ?== ?({_VERSION})"),
    },
    "npm": {
        "package-lock.json": rf'"node_modules/({_NPM_NAME})": ?\{{\s*"version": ?"({_VERSION})"',
        "pnpm-lock.yaml": rf"^  '?/?({_NPM_NAME})@({_VERSION})",
        "yarn.lock": rf'^"?({_NPM_NAME})@.*:\n  version:? "?({_VERSION})',
    },
}


def pinned(wanted: Sequence[str], tree: Path) -> tuple[str, ...]:
    def as_locked(package: str) -> str:
        registry, _, name = package.partition(":")
        version = versions[registry].get(_canonical(re.sub(r"\[.*?\]", "", name)))
        return f"{package}{'==' if registry == 'pypi' else '@'}{version}" if version else package

    versions = {registry: dict(_versions(registry, tree)) for registry in LOCKS}
    return tuple(map(as_locked, wanted))


def lock_files(tree: Path, pattern: str) -> Iterator[str]:
    """The text of each, up to two folders down. The one at the top comes last."""
    for depth in ("*/*/", "*/", ""):
        for path in filter(is_plain_file, sorted(tree.glob(depth + pattern))):
            yield path.read_text(encoding="utf-8", errors="replace")


def _versions(registry: str, tree: Path) -> Iterator[tuple[str, str]]:
    for name, pattern in reversed(LOCKS[registry].items()):
        for text in lock_files(tree, name):
            yield from ((_canonical(found[1]), found[2]) for found in re.finditer(pattern, text, re.MULTILINE))


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
