"""Installs a plan's packages from the user's own pip and npm registries, running no package's code."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ghost_es.adapters.processes import supervise
from ghost_es.adapters.supplies import keep_as, staging_in
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault, PlanFailed
from ghost_es.core.text import one_line, redact, size
from ghost_es.ports.sandbox import Finished
from ghost_es.storage.files import disk_bytes, is_plain_file

MAX_BYTES, TIMEOUT_S = 1_000_000_000, 600
# --only-binary does not bind a dependency that is given by URL. With this for an interpreter, pip can start no build,
# and the scripts that it installs use the ghost's python3.
PIP = "import runpy, sys; sys.executable = '/usr/bin/env python3'; runpy.run_module('pip', run_name='__main__')"
# Of the user's settings, only these are used: where packages come from, and how to get there.
PIP_SETTINGS_KEPT = {
    *("index-url", "pypi-url", "extra-index-url", "no-index", "find-links", "uploaded-prior-to"),
    *("proxy", "no-proxy-env", "trusted-host", "cert", "client-cert", "keyring-provider", "use-feature"),
    *("timeout", "default-timeout", "cache-dir", "no-cache-dir"),
}
# npm keeps credentials under names of the user's choosing, so its other settings are overruled one by one.
NPM_DEFAULTS = (
    *("--no-global", "--location=project", "--install-strategy=hoisted", "--no-global-style", "--no-legacy-bundling"),
    *("--package-lock", "--no-package-lock-only", "--no-dry-run", "--bin-links", "--workspaces=null", "--tag=latest"),
    *("--include=optional", "--include=peer", "--no-json", "--no-color"),
)
_PIP_PLAN_FAULTS = re.compile(
    r"No matching distribution|ResolutionImpossible|ResolutionTooDeep|resolution-too-deep|Invalid requirement"
    r"|requires a different Python|Wheel .* is invalid|invalid wheel|not a supported wheel|/usr/bin/env python3"
)
_PIP_OUTAGE = re.compile(r"Could not fetch URL (?!file:)\S+ (?!404).*|HTTP error .*|(?:Connection|Timeout|SSL)Error.*")
_NPM_PLAN_FAULTS = re.compile(r"E404|ETARGET|ENOVERSIONS|ERESOLVE|EBAD\w+|EINVALID\w+|EUNSUPPORTED\w+|EALLOW\w+|\d+")


class Installed(NamedTuple):
    pins: tuple[str, ...]
    site_packages: Path
    node_modules: Path


def install(wanted: Sequence[str], cache: Path) -> Installed:
    """Raises PlanFailed for what the plan got wrong, and Fault for a registry's trouble."""
    pins = tuple(wanted)
    if not _place_of(pins, cache).is_dir():
        with staging_in(cache) as staging:
            (staging / "tmp").mkdir()
            pypi, npm = ([p.removeprefix(kind) for p in wanted if p.startswith(kind)] for kind in ("pypi:", "npm:"))
            pins = (*_pip(pypi, staging), *_npm(npm, staging))
            shutil.rmtree(staging / "tmp")
            keep_as(staging, _place_of(pins, cache))
    return Installed(pins, _place_of(pins, cache) / "pypi", _place_of(pins, cache) / "npm/node_modules")


def _place_of(pins: tuple[str, ...], cache: Path) -> Path:
    return cache / fingerprint(pins, sys.version_info[:2])


def _pip(names: list[str], staging: Path) -> list[str]:
    if not names:
        return []
    report, log = staging / "tmp/report.json", staging / "tmp/pip.log"
    options = ["--only-binary=:all:", "--no-input", "--disable-pip-version-check", "--retries=2"]
    places = [f"--target={staging / 'pypi'}", f"--report={report}", f"--log={log}"]
    argv = [sys.executable, "-P", "-c", PIP, "install", *options, *places, "--", *names]
    finished = _fetch(argv, staging, _pip_environment())
    if finished.code:
        outage = _PIP_OUTAGE.search(log.read_text(errors="replace")) if log.exists() else None
        if outage or not _PIP_PLAN_FAULTS.search(finished.text):
            raise _outage("pip", outage[0] if outage else finished.last_line)
        errors = re.findall(r"^ERROR: (.*)", finished.text, re.MULTILINE)
        raise _plan_failed("pip", names, errors[-1:], ", of which each must exist and have a wheel")
    installed = json.loads(report.read_bytes())["install"]
    if by_url := [each["metadata"]["name"] for each in installed if each["is_direct"]]:
        raise PlanFailed(f"{by_url[0]} is depended on by URL, and only a registry's packages are installed.")
    return sorted(f"pypi:{each['metadata']['name']}=={each['metadata']['version']}" for each in installed)


def _pip_environment() -> dict[str, str]:
    plainly = dict.fromkeys(("PIP_QUIET", "PIP_VERBOSE", "PIP_USER", "PIP_GLOBAL", "PIP_SITE", "PIP_ISOLATED"), "0")
    argv = [sys.executable, "-P", "-m", "pip", "config", "list"]
    listed = subprocess.run(argv, env=os.environ | plainly, capture_output=True, text=True, errors="replace")
    if listed.returncode:
        raise _outage("pip", listed.stderr or listed.stdout)
    env = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    for section in ("global", "install", ":env:"):  # each overrules the one before
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.*)", listed.stdout):
            if name in PIP_SETTINGS_KEPT and (setting := ast.literal_eval(value)):
                env[f"PIP_{name.upper().replace('-', '_')}"] = setting
    return env | {"PIP_CONFIG_FILE": os.devnull}


def _npm(names: list[str], staging: Path) -> list[str]:
    if not (names := [name for name in names if "/node_modules/" not in name]):  # a nested pin comes with its parent
        return []
    if not (npm := shutil.which("npm")):
        raise Fault('The plan needs npm, which was not found.\nInstall it, or take "npm" out of packages.')
    (folder := staging / "npm").mkdir()
    (folder / "package.json").write_text("{}")
    # A dependency from git runs its "prepare" script whatever --ignore-scripts says, so npm is given no git.
    options = ["--ignore-scripts", "--git=false", "--no-audit", "--no-fund", "--no-update-notifier", *NPM_DEFAULTS]
    options += ["--force"]  # or one mismatched peer dependency, which an experiment can live with, stops everything
    options += ["--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--loglevel=http"]
    finished = _fetch([npm, "install", f"--prefix={folder}", *options, "--", *names], staging, os.environ)
    if finished.code:
        errors = re.findall(r"^npm (?:error|ERR!) (.+)", finished.text, re.MULTILINE) or [finished.last_line]
        if not _NPM_PLAN_FAULTS.fullmatch(errors[0].removeprefix("code ")):
            raise _outage("npm", " ".join(errors[:4]))
        raise _plan_failed("npm", names, errors[:2])
    if not (lock := folder / "node_modules/.package-lock.json").exists():
        raise Fault("npm reported success, but installed nothing.\nCheck your npm settings: npm config list")
    installed = json.loads(lock.read_bytes())["packages"]
    for path, each in installed.items():
        needs = {**each.get("dependencies", {}), **each.get("optionalDependencies", {})}.values()
        if each.get("link") or any("/" in need and not need.startswith("npm:") for need in needs):
            raise PlanFailed(f"{path} depends on a URL or a path, and only a registry's packages are installed.")
    aliases = {path: f"npm:{each['name']}@" if "name" in each else "" for path, each in installed.items()}
    return sorted(f"npm:{p.removeprefix('node_modules/')}@{aliases[p]}{installed[p]['version']}" for p in installed)


def _fetch(argv: list[str], staging: Path, env: Mapping[str, str]) -> Finished:
    measured_at = time.monotonic()

    def fits(_: bytes) -> bool:
        nonlocal measured_at
        if time.monotonic() - measured_at < 1:
            return True
        has_room, measured_at = disk_bytes(staging) <= MAX_BYTES, time.monotonic()
        return has_room

    finished = supervise(
        argv,
        cwd=staging / "tmp",
        env={**env, "TMPDIR": str(staging / "tmp")},
        timeout_s=TIMEOUT_S,
        max_output_bytes=16 << 20,
        limits={"RLIMIT_FSIZE": MAX_BYTES},
        watch=fits,
    )
    if finished.stopped == "timeout":
        raise Fault(f"The packages were not installed within {TIMEOUT_S} s.\nCheck the network and the registry.")
    if finished.stopped or "File too large" in finished.text or disk_bytes(staging) > MAX_BYTES:
        raise PlanFailed(f"The plan's packages take more than {size(MAX_BYTES)}.")
    return finished


def _plan_failed(tool: str, names: list[str], errors: list[str], rule: str = "") -> PlanFailed:
    said = one_line(redact(" ".join(errors)))
    return PlanFailed(f"{tool} could not install {one_line(', '.join(names), 120)}{rule}. It said: {said}")


def _outage(tool: str, said: str) -> Fault:
    return Fault(
        f"{tool} could not use its registry: {one_line(redact(said))}\nCheck the network and your {tool} settings."
    )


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
