"""Where a report may be written: nowhere that a store reads, and over nothing but an earlier report."""

import os
from pathlib import Path

from ghost_es.core.errors import UsageError
from ghost_es.provenance.sink import covers
from ghost_es.storage.files import is_plain_file
from ghost_es.storage.workspace import Workspace

DEFAULT_NAME = "report.html"
SIGNATURE = "<!doctype html><!-- ghost-es report -->"  # how every report starts
ELSEWHERE = "Name another file: ghost-es report --output FILE"


def destination(workspace: Workspace, named: str | None) -> Path:
    path = workspace.home.root / DEFAULT_NAME if named is None else Path.cwd() / os.path.expanduser(named)  # noqa: PTH111
    stores = {workspace.sink: f"the sink {workspace.config.sink}"}
    for rule, layer in workspace.config.layers.items():
        stores.setdefault(workspace.home.path(rule), f'the layer "{layer}" (rule "{rule}")')
    for place, name in stores.items():
        if covers(place, path):
            raise UsageError(f"{path} is inside {name}, where your store would take it for a memory.\n{ELSEWHERE}")
    if os.path.lexists(path) and not _is_report(path):
        raise UsageError(f"{path} exists and is not an earlier report, so it was left alone.\n{ELSEWHERE}")
    return path


def _is_report(path: Path) -> bool:
    if not is_plain_file(path):
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE.encode()
