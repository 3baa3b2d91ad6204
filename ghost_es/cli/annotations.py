"""GitHub Actions' workflow commands. The text in one is other people's, and must neither end it nor start another."""

from collections.abc import Mapping

from ghost_es.cli.output import inert
from ghost_es.core.text import one_line
from ghost_es.memory.rejections.check import Action, Checked, Match
from ghost_es.memory.rejections.wording import in_words


def of(match: Match, place: Mapping[str, object], action: Action) -> str:
    is_grave = match.confirmed and action in ("escalate", "block")
    said = in_words(Checked(action if is_grave else "warn", [match], []))
    lead = f"In commit {str(place['commit'])[:10]}\n" if "commit" in place else ""
    title = f"{'Rejected' if match.confirmed else 'Related decision'}: {one_line(match.title, 100)}"
    properties = {name: place[name] for name in ("file", "line") if name in place} | {"title": title}
    return command("error" if is_grave else "warning", properties, lead + said)


def command(name: str, properties: Mapping[str, object], message: str) -> str:
    values = (_escaped(str(value)).replace(":", "%3A").replace(",", "%2C") for value in properties.values())
    listed = ",".join(f"{key}={value}" for key, value in zip(properties, values, strict=True))
    return f"::{name}{' ' * bool(listed)}{inert(listed)}::{inert(_escaped(message))}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")
