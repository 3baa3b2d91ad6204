"""Every prompt is a template in this folder. A name that a template is not given is an error."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ghost_es.core.text import one_line, quoted
from ghost_es.ports.models import Ask, Purpose

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **facts: object) -> str:
    return templates_in(Path(__file__).parent).get_template(f"{template}.jinja").render(facts)


def ask(stage: Purpose, template: str, /, **facts: object) -> Ask:
    return Ask(stage=stage, prompt=render(template, **facts), facts=facts)


@cache
def templates_in(folder: Path) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(folder)
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"quoted": quoted, "one_line": one_line}
    return environment
