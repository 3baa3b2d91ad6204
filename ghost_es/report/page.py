"""The contents as HTML. Other people's text is escaped, and the page's policy admits only its own style and script."""

import base64
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ghost_es.core import english, text
from ghost_es.core.config import micros
from ghost_es.core.errors import UsageError
from ghost_es.core.events import MEANING
from ghost_es.core.marks import BANNER, MARK
from ghost_es.core.text import iso
from ghost_es.provenance.sink import covers
from ghost_es.report import Contents
from ghost_es.report.prose import spans
from ghost_es.report.timelines import STEPS_AT_EACH_END
from ghost_es.storage.files import is_plain_file
from ghost_es.storage.workspace import Workspace

TEMPLATES = Path(__file__).with_name("templates")


def render(contents: Contents) -> str:
    style, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    template = _environment(contents.shorten_paths).get_template("page.html")
    return f"{SIGNATURE}\n{template.render(report=contents, style=style, script=script, policy=policy)}\n"


def _environment(shorten_paths: Callable[[str], str]) -> Environment:
    def safe(value: object) -> object:
        """Every value passes through here, so no template can forget. Markup is the templates' own."""
        return shorten_paths(text.redact(text.printable(value))) if type(value) is str else value

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=safe,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(BANNER=BANNER, MARK=MARK, MEANING=MEANING, STEPS_AT_EACH_END=STEPS_AT_EACH_END)
    environment.filters.update(one_line=_one_line, counted=text.count, spans=spans, tag_of=english.tag_of)
    environment.filters.update(micros=micros, dollars=text.dollars, cents=_cents, iso=iso, duration=text.span)
    environment.filters.update(cost=text.cost, why_unmeasured=text.why_unmeasured)
    return environment


def _one_line(value: str, limit: int = 300) -> str:
    """Half a secret might not be known for one."""
    return text.one_line(text.redact(value), limit)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _cents(amount_micros: int, is_measured: bool = True) -> str:
    """For a glance. The table and the timelines are exact."""
    rounded = amount_micros if abs(amount_micros) < 10_000 else round(amount_micros, -4)
    return text.cost(rounded, is_measured=is_measured)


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
