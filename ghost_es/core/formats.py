"""The format version, and how an older event is read. Stored events are never rewritten.

To change an event in a way that old rows would not decode to, raise FORMAT_VERSION and add an upgrade. A change to a
projection needs only the new number: a home is folded afresh when it is first opened by a later version.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Union

import msgspec

from ghost_es.core.events import EVENT_TYPES, Event

Fields = dict[str, Any]


def _note_an_interruption(event: Fields) -> None:
    event["interrupted"] = event["reason"].startswith("Interrupted")


def _note_the_instrument(event: Fields) -> None:
    first_line = event["plan"]["method"].partition("\n")[0]
    event["plan"]["instrument"] = first_line.removeprefix("Instrument: ").split()


def _note_a_judges_pause(event: Fields) -> None:
    event["may_be_unseen"] = event["run"].startswith("check-")


FORMAT_VERSION = 3
# From that version to the next, by the event's type.
UPGRADES: dict[int, dict[bytes, Callable[[Fields], None]]] = {
    1: {
        b"RunAborted": _note_an_interruption,
        b"SpecExpanded": _note_the_instrument,
        b"CapPaused": _note_a_judges_pause,
    },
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
