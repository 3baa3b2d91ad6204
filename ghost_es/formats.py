"""The format version, and how an older event is read. Stored events are never rewritten.

To change an event in a way that old rows would not decode to, raise FORMAT_VERSION and add an upgrade. A change to a
projection needs only the new number: a home is folded afresh when it is first opened by a later version.
"""

from collections.abc import Callable
from typing import Any, Union

import msgspec

from ghost_es.events import EVENT_TYPES, Event

FORMAT_VERSION = 2
UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}  # from that version to the next

_decode: Callable[[bytes], Event] = msgspec.json.Decoder(Union[EVENT_TYPES]).decode  # noqa: UP007


def read_event(data: bytes, written_in: int) -> Event:
    if written_in < FORMAT_VERSION and UPGRADES:
        fields = msgspec.json.decode(data)
        for version in range(written_in, FORMAT_VERSION):
            fields = UPGRADES.get(version, dict)(fields)
        data = msgspec.json.encode(fields)
    return _decode(data)
