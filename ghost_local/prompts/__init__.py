"""The short questions that the small model is asked in place of a stage's prompt."""

from pathlib import Path

from ghost_es.prompts import templates_in


def render(template: str, /, **facts: object) -> str:
    return templates_in(Path(__file__).parent).get_template(f"{template}.jinja").render(facts)
