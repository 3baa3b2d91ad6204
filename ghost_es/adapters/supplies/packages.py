"""Installs a plan's packages with the user's own pip and npm settings, running no package's code."""

import json
import os
import re
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ghost_es.adapters.processes.supervise import supervise
from ghost_es.adapters.supplies import staging_in
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault, PlanFailed
from ghost_es.core.text import one_line, redact, size
from ghost_es.ports.sandbox import Finished
from ghost_es.storage.files import disk_bytes

MAX_BYTES, TIMEOUT_S = 1_000_000_000, 600
# --only-binary does not bind a dependency that is given by URL. With this for an interpreter, pip can start no build,
# and the scripts that it installs use the ghost's python3.
PIP = "import runpy, sys; sys.executable = '/usr/bin/env python3'; runpy.run_module('pip', run_name='__main__')"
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
            os.sync()
            staging.rename(_place_of(pins, cache))
    return Installed(pins, _place_of(pins, cache) / "pypi", _place_of(pins, cache) / "npm/node_modules")


def _place_of(pins: tuple[str, ...], cache: Path) -> Path:
    return cache / fingerprint(pins, sys.version_info[:2])


def _pip(names: list[str], staging: Path) -> list[str]:
    if not names:
        return []
    report, log = staging / "tmp/report.json", staging / "tmp/pip.log"
    options = ["--only-binary=:all:", "--no-input", "--no-user", "--disable-pip-version-check", "--retries=2"]
    places = [f"--target={staging / 'pypi'}", f"--report={report}", f"--log={log}"]
    finished = _fetch([sys.executable, "-P", "-c", PIP, "install", *options, *places, "--", *names], staging)
    if finished.code:
        outage = _PIP_OUTAGE.search(log.read_text(errors="replace")) if log.exists() else None
        if outage or not log.exists() or "No space left" in finished.text:
            raise _outage("pip", outage[0] if outage else finished.last_line)
        said = one_line(redact(" ".join(re.findall(r"^ERROR: (.*)", finished.text, re.MULTILINE)[-1:])))
        raise PlanFailed(
            f"pip could not install {one_line(', '.join(names), 120)}, of which each must exist and have a wheel. "
            f"It said: {said}"
        )
    installed = json.loads(report.read_bytes())["install"]
    if by_url := [each["metadata"]["name"] for each in installed if each["is_direct"]]:
        raise PlanFailed(f"{by_url[0]} is depended on by URL, and only a registry's packages are installed.")
    return sorted(f"pypi:{each['metadata']['name']}=={each['metadata']['version']}" for each in installed)


def _npm(names: list[str], staging: Path) -> list[str]:
    if not (names := [name for name in names if "/node_modules/" not in name]):  # a nested pin comes with its parent
        return []
    if not (npm := shutil.which("npm")):
        raise Fault('The plan needs npm, which was not found.\nInstall it, or take "npm" out of packages.')
    (folder := staging / "npm").mkdir()
    (folder / "package.json").write_text("{}")
    # A dependency from git runs its "prepare" script whatever --ignore-scripts says, so npm is given no git.
    options = ["--ignore-scripts", "--git=false", "--no-audit", "--no-fund", "--no-update-notifier", "--no-global"]
    options += ["--force"]  # or one mismatched peer dependency, which an experiment can live with, stops everything
    options += ["--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--loglevel=http", "--no-color"]
    finished = _fetch([npm, "install", f"--prefix={folder}", *options, "--", *names], staging)
    if finished.code:
        errors = re.findall(r"^npm (?:error|ERR!) (.+)", finished.text, re.MULTILINE) or [finished.last_line]
        if not _NPM_PLAN_FAULTS.fullmatch(errors[0].removeprefix("code ")):
            raise _outage("npm", " ".join(errors[:4]))
        raise PlanFailed(
            f"npm could not install {one_line(', '.join(names), 120)}. "
            f"It said: {one_line(redact(' '.join(errors[:2])))}"
        )
    installed = json.loads((folder / "node_modules/.package-lock.json").read_bytes())["packages"]
    for path, each in installed.items():
        needs = {**each.get("dependencies", {}), **each.get("optionalDependencies", {})}.values()
        if each.get("link") or any("/" in need and not need.startswith("npm:") for need in needs):
            raise PlanFailed(f"{path} depends on a URL or a path, and only a registry's packages are installed.")
    aliases = {path: f"npm:{each['name']}@" if "name" in each else "" for path, each in installed.items()}
    return sorted(f"npm:{p.removeprefix('node_modules/')}@{aliases[p]}{installed[p]['version']}" for p in installed)


def _fetch(argv: list[str], staging: Path) -> Finished:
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
        env={**os.environ, "TMPDIR": str(staging / "tmp")},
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


def _outage(tool: str, said: str) -> Fault:
    return Fault(
        f"{tool} could not use its registry: {one_line(redact(said))}\nCheck the network and your {tool} settings."
    )
