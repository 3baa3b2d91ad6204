"""The format version, and how an older event is read. Stored events are never rewritten.

To add an event, or change one in a way that old rows would not decode to, raise FORMAT_VERSION; the latter also needs
an upgrade. A change to a projection needs neither: see folding_version in storage/log.py.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Union

import msgspec

from ghost_es.core.events import EVENT_TYPES, Event

Fields = dict[str, Any]


def _note_an_interruption(event: Fields) -> None:
    event["interrupted"] = event["reason"].startswith("Interrupted")


def _join_the_method_to_the_plan(event: Fields) -> None:
    plan = event["plan"]
    plan["text"] = f"{plan['text']}\n{plan['method']}".strip()


def _note_a_judges_pause(event: Fields) -> None:
    event["may_be_unseen"] = event["run"].startswith("check-")


FORMAT_VERSION = 3
# From that version to the next, by the event's type.
UPGRADES: dict[int, dict[bytes, Callable[[Fields], None]]] = {
    1: {
        b"RunAborted": _note_an_interruption,
        b"CapPaused": _note_a_judges_pause,
    },
    2: {b"SpecExpanded": _join_the_method_to_the_plan},
}


@cache  # making it is a fortieth of an idle tick, which reads no event
def decoder() -> Callable[[bytes], Event]:
    return msgspec.json.Decoder(Union[EVENT_TYPES]).decode  # noqa: UP007


def read_event(data: bytes, written_in: int) -> Event:
    for version in range(written_in, FORMAT_VERSION):
        for kind, upgrade in UPGRADES.get(version, {}).items():
            if data.startswith(b'{"type":"%b"' % kind):
                upgrade(fields := msgspec.json.decode(data))
                data = msgspec.json.encode(fields)
    return decoder()(data)
